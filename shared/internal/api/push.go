package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// noticeWindow is the period of the clock in which only the first push
// notifies. A burst shorter than it touches two windows at most.
const noticeWindow = 2 * time.Second

func (a *API) push(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r)
	role, thread, id := q.role(""), q.name("thread", wire.DefaultThread), q.name("id", "")
	ttl := time.Duration(q.number("ttl", seconds(wire.DefaultTTL), 1, seconds(wire.MaxTTL))) * time.Second
	notifies := q.number("notify", 1, 0, 1) == 1 && role == wire.Gateway
	alert := q.number("alert", 0, 0, 1) == 1 || id == goodbyeID
	who, err := identify(r, role)
	if err = cmp.Or(q.err, err); err != nil {
		return err
	}
	release, err := a.holdBody(r, who)
	if err != nil {
		return err
	}
	defer release()
	body, err := readObject(w, r, wire.MaxMessage)
	if err != nil {
		return err
	}

	now := a.cfg.Now()
	if id == "" {
		id = a.newMessageID(now)
	}
	push := store.Push{Channel: who.channel, From: role, Token: who.token, Usage: usageOf(body, alert)}
	if notifies {
		push.Notice = store.Notice{Window: store.Window(now, noticeWindow), Message: id}
	}
	before, err := a.cfg.Store.Admit(r.Context(), push, now)
	if errors.Is(err, store.ErrNotFound) {
		_, err = a.authorize(r.Context(), who) // To say why.
		return cmp.Or[error](err, errUnauthorized)
	}
	if err != nil {
		return err
	}
	box := store.Mailbox{Channel: who.channel, Recipient: role.Peer(), Thread: thread}
	notified, err := a.deliver(r.Context(), push, before, box, store.Message{ID: id, Body: body, Expires: now.Add(ttl)})
	if err != nil {
		return err
	}
	return reply(w, wire.PushResponse{ID: id, Notified: notified})
}

// holdBody counts a large body against the relay's memory, which a stranger may not use.
func (a *API) holdBody(r *http.Request, who caller) (release func(), err error) {
	size := wire.MaxMessage
	if r.ContentLength >= 0 {
		size = int(min(r.ContentLength, wire.MaxMessage))
	}
	if a.cfg.MemoryLimit > 0 && size > freeSize {
		if _, err := a.authorize(r.Context(), who); err != nil {
			return nil, err
		}
	}
	return a.hold(who, size)
}

// deliver stores an admitted push that is within the limits, and sees that the owner hears of it.
func (a *API) deliver(
	ctx context.Context, push store.Push, before store.Admission, box store.Mailbox, message store.Message,
) (notified bool, err error) {
	notifies := push.Notice != store.Notice{} && before.Device.Kind != ""
	// A retry notifies again, since its first attempt may have failed before it could.
	last := before.LastNotice
	covered := last.Window == push.Notice.Window && last.Message != message.ID && !passesAsAlert(push, before)
	notify := func() bool { return a.notify(ctx, before.Device, wire.Notification{ChannelID: push.Channel}) == nil }

	if err = a.limit(push, before); err == nil {
		err = a.cfg.Store.Put(ctx, box, message)
	}
	if err == nil {
		return notifies && (covered || notify()), nil
	}
	// Later pushes count on this one's notification. Those that have come already get it now,
	// unless the rate has refused them too.
	if notifies && !covered && a.giveUpNotice(ctx, push) && before.Earlier < a.cfg.PushRate {
		notify()
	}
	return false, err
}

// giveUpNotice lets the next push notify, and reports whether another may have counted on this one.
func (a *API) giveUpNotice(ctx context.Context, push store.Push) (reliedOn bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	last, err := a.cfg.Store.ForgetNotice(ctx, push.Channel)
	return err != nil || last != push.Notice && last != store.Notice{}
}

// newMessageID returns an id that sorts after all that this process made
// before. Its random tail keeps it apart from those of other processes.
func (a *API) newMessageID(now time.Time) string {
	for {
		last := a.lastID.Load()
		if next := max(now.UnixNano(), last+1); a.lastID.CompareAndSwap(last, next) {
			stamp := strconv.FormatInt(next, 16)
			return "0000000000000000"[len(stamp):] + stamp + randomHex(4)
		}
	}
}
