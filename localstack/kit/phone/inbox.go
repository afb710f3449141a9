package phone

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// glance is how long a pull waits before the inbox is looked at again, which
// another process may have filled.
const glance = 2 * time.Second

// Next waits for the oldest unread message of m's type, fills m, and returns
// its exact bytes. Messages of other types are kept for later calls.
func (p *Phone) Next(ctx context.Context, m message.Message) ([]byte, error) {
	for {
		name, data, err := p.peek(ctx, m)
		if err != nil {
			return nil, err
		}
		if p.markRead(m.MessageType(), name) == nil {
			return data, nil
		}
	}
}

// Unread fetches what waits on the relay, and counts the unread messages of m's type.
func (p *Phone) Unread(ctx context.Context, m message.Message) (int, error) {
	for {
		received, err := p.Pull(ctx, channel.DefaultThread)
		if err != nil || len(received) == 0 {
			return len(p.unread(m.MessageType())), err
		}
		if err := p.store(ctx, received); err != nil {
			return 0, err
		}
	}
}

func (p *Phone) peek(ctx context.Context, m message.Message) (name string, data message.Bytes, err error) {
	for {
		for _, name := range p.unread(m.MessageType()) {
			if read(p.path("unread", m.MessageType(), name), &data) == nil {
				return name, data, message.Unmarshal(data, m)
			}
		}
		waiting, cancel := context.WithTimeout(ctx, glance)
		received, err := p.Await(waiting, channel.DefaultThread)
		cancel()
		if err == nil {
			err = p.store(ctx, received)
		} else if ctx.Err() == nil &&
			(errors.Is(err, context.DeadlineExceeded) || errors.Is(err, channel.ErrUnreachable)) {
			continue
		}
		if err != nil {
			return "", nil, err
		}
	}
}

// store keeps new messages, answers repeated requests again, and only then acks.
func (p *Phone) store(ctx context.Context, received []channel.Received) error {
	unlock, err := p.lock()
	if err != nil {
		return err
	}
	defer unlock()
	for _, r := range received {
		name := fmt.Sprintf("%x", sha256.Sum256(append([]byte(r.ID+"\n"), r.Data...)))
		var answer message.Response
		if _, err = os.Stat(p.path("read", name)); err != nil {
			err = write(p.path("unread", filepath.Base(r.Type()), name), r.Data)
		} else if read(p.path("answers", r.ID), &answer) == nil {
			err = p.sendAnswer(ctx, answer)
		}
		if err != nil {
			return err
		}
	}
	return p.Ack(ctx, received...)
}

func (p *Phone) unread(messageType string) []string {
	entries, _ := os.ReadDir(p.path("unread", messageType)) // With no folder there are none.
	arrived := map[string]time.Time{}
	var names []string
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name()[0] != '.' {
			names, arrived[entry.Name()] = append(names, entry.Name()), info.ModTime()
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return arrived[a].Compare(arrived[b]) })
	return names
}

// markRead succeeds for one of several callers.
func (p *Phone) markRead(messageType, name string) error {
	if err := os.MkdirAll(p.path("read"), 0o700); err != nil {
		return err
	}
	return os.Rename(p.path("unread", messageType, name), p.path("read", name))
}
