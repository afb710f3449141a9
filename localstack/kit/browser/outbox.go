package browser

// WaitSent waits until all that the app has queued has reached the relay.
func (p *Page) WaitSent() {
	p.t.Helper()
	p.WaitUntil(`new Promise(resolve => {
		indexedDB.open("agent-constitution").onsuccess = ({ target: { result: db } }) => {
			const counting = db.transaction("outbox").objectStore("outbox").count();
			counting.onsuccess = ({ target }) => resolve(target.result === 0);
			db.close();
		};
	})`)
}
