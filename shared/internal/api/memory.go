package api

import "sync"

// freeSize is what a request may hold uncounted: no more than its connection costs anyway.
const freeSize = 32 << 10

// memory bounds the bodies held for clients that send or read slowly, or never.
type memory struct {
	mu    sync.Mutex
	total int
	byEnd map[caller]int
}

// hold counts size bytes until release is called. One end of a channel may take
// a quarter of the limit, so that it cannot shut out the others.
func (a *API) hold(who caller, size int) (release func(), err error) {
	m, limit := &a.memory, a.cfg.MemoryLimit
	if limit == 0 || size <= freeSize {
		return func() {}, nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.total+size > limit || m.byEnd[who]+size > limit/4 {
		return nil, errBusy
	}
	m.total += size
	m.byEnd[who] += size
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.total -= size
		if m.byEnd[who] -= size; m.byEnd[who] == 0 {
			delete(m.byEnd, who)
		}
	}, nil
}
