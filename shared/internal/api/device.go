package api

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/notify"
	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

const (
	// notifyTimeout is the longest that a push service can delay the answer to a
	// push. The message itself is readable before the notification starts.
	notifyTimeout = 3 * time.Second
	// recordTimeout is left for the store to record a failure.
	recordTimeout = time.Second
)

func (a *API) getDevice(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r)
	role := q.role(wire.App)
	if q.err != nil {
		return q.err
	}
	channel, err := a.authorizeAs(r, role)
	if err != nil {
		return err
	}
	return reply(w, wire.DeviceStatus{Kind: cmp.Or(channel.Device.Kind, notify.None)})
}

func (a *API) putDevice(w http.ResponseWriter, r *http.Request) error {
	q := parseQuery(r)
	test := q.number("test", 0, 0, 1) == 1
	if q.err != nil {
		return q.err
	}
	channel, err := a.authorizeAs(r, wire.App)
	if err != nil {
		return err
	}
	request, err := readJSON[wire.Device](w, r)
	if err != nil {
		return err
	}
	ctx := r.Context()
	device, err := a.register(ctx, request)
	if err != nil {
		return err
	}
	if err := a.cfg.Store.SetDevice(ctx, channel.ID, device); errors.Is(err, store.ErrNotFound) {
		return errUnauthorized
	} else if err != nil {
		return err
	}

	status := wire.DeviceStatus{Kind: device.Kind}
	if test {
		err := a.notify(ctx, device, wire.Notification{ChannelID: channel.ID, Test: true})
		if status.Notified = err == nil; errors.Is(err, notify.ErrGone) {
			status.Kind = notify.None
		}
	}
	return reply(w, status)
}

func (a *API) register(ctx context.Context, request wire.Device) (notify.Device, error) {
	if (request.APNsToken == "") == (request.Endpoint == "") {
		return notify.Device{}, errDevice
	}
	kind := notify.WebPush
	if request.APNsToken != "" {
		kind = notify.APNs
	}
	sender, err := a.sender(kind)
	if err != nil {
		return notify.Device{}, err
	}
	device, err := sender.Register(ctx, request)
	if errors.Is(err, notify.ErrInvalid) {
		return device, errDevice.with("%v.", err)
	}
	return device, err
}

func (a *API) sender(kind string) (notify.Sender, error) {
	sender := a.cfg.WebPush
	if kind == notify.APNs {
		sender = a.cfg.APNs
	}
	if sender == nil {
		return nil, errNoService
	}
	return sender, nil
}

// notify tells a device. It forgets a device that is gone, and after any other
// failure lets the next push try again at once.
func (a *API) notify(ctx context.Context, device notify.Device, notification wire.Notification) error {
	// The owner should hear of a stored message even if its sender has hung up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), notifyTimeout+recordTimeout)
	defer cancel()
	sending, cancel := context.WithTimeout(ctx, notifyTimeout)
	defer cancel()
	sender, err := a.sender(device.Kind)
	if err == nil {
		err = sender.Send(sending, device, notification)
	}
	switch {
	case err == nil:
		return nil
	case errors.Is(err, notify.ErrGone):
		err = errors.Join(err, a.cfg.Store.DropDevice(ctx, notification.ChannelID, device))
	default:
		_, forgetErr := a.cfg.Store.ForgetNotice(ctx, notification.ChannelID)
		err = errors.Join(err, forgetErr)
	}
	a.cfg.Log.WarnContext(ctx, "notification failed",
		"channel", notification.ChannelID, "kind", device.Kind, "error", err)
	return err
}
