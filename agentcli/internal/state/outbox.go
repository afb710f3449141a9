package state

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const outboxVersion = 1

// alertPrefix starts the id of a queued message that notifies the owner.
const alertPrefix = "alert."

// Queue keeps a message for the phone until Flush delivers it. It is for
// reports that must not be lost offline, and that notify nobody.
func (p *Pairing) Queue(id string, m message.Message) error { return p.queue(id, m, WriteFile) }

// QueueNews is Queue for a message that an action would otherwise wait on. A power cut may lose it.
func (p *Pairing) QueueNews(id string, m message.Message) error { return p.queue(id, m, writeUnsynced) }

func (p *Pairing) queue(id string, m message.Message, put fileWriter) error {
	data, err := message.Marshal(m)
	if err != nil {
		return err
	}
	if len(data) > message.MaxSize { // It would hold up all that follows it, for ever.
		return channel.ErrTooLarge
	}
	return write(p.Path("outbox", id+".json"), outboxVersion, message.Bytes(data), put)
}

// QueueAlert is Queue for a message that notifies. Its id sorts first, so it leaves first.
func (p *Pairing) QueueAlert(alert message.Alert) error {
	return p.Queue(alertPrefix+channel.NewID(), alert)
}

// Flush sends what was queued. With nothing queued it uses no network.
func (p *Pairing) Flush(ctx context.Context) error {
	entries, err := os.ReadDir(p.Path("outbox"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var postponed error
	for _, entry := range entries {
		id, complete := strings.CutSuffix(entry.Name(), ".json")
		if !complete {
			continue
		}
		err := p.deliver(ctx, id)
		// Past the day's bytes, small messages still pass.
		if refusal, ok := errors.AsType[*channel.RelayError](err); ok && refusal.Code == "daily_limit" {
			postponed = err
		} else if err != nil {
			return err
		}
	}
	return postponed
}

// deliver sends one queued message, unless another process is sending it.
func (p *Pairing) deliver(ctx context.Context, id string) error {
	path := p.Path("outbox", id+".json")
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer f.Close()
	var data message.Bytes
	if errors.Is(syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		return nil
	}
	if info, err := f.Stat(); err == nil && info.Size() == 0 {
		return os.RemoveAll(path) // A power cut came before its bytes.
	}
	if sendable := Read(path, outboxVersion, &data) == nil; !sendable {
		return nil
	}
	alert := strings.HasPrefix(id, alertPrefix)
	to := channel.Address{ID: id, TTL: channel.MaxTTL, Notify: alert, Alert: alert}
	if _, err := p.SendBytes(ctx, to, data); err != nil {
		return err
	}
	return os.RemoveAll(path)
}
