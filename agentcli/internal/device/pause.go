package device

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// maxPause keeps a pause's number to what the owner's app can write back exactly.
const maxPause = 1 << 50

// Paused reports whether a guest's pause holds. It outlasts the list's life, and
// ends only when the owner clears it or removes the device.
func (r Roster) Paused() bool { return slices.ContainsFunc(r.guests, (*Guest).paused) }

func (g *Guest) paused() bool { return g.pause > g.Cleared }

func (g *Guest) pausePath() string { return g.Line.Path("pause.json") }
func (g *Guest) gonePath() string  { return g.Line.Path("gone") }

func (g *Guest) load() {
	_, err := os.Stat(g.gonePath())
	g.gone = err == nil
	if err := state.Read(g.pausePath(), formatVersion, &g.pause); err != nil && !errors.Is(err, fs.ErrNotExist) {
		// There was a pause, and its number is lost. This one the owner can clear.
		g.pause = g.Cleared + 1
		_ = state.Write(g.pausePath(), formatVersion, g.pause)
	}
}

// Listen looks briefly for the guests' pauses, one request for each. It reports
// whether it learnt something that the owner should be told.
func (r Roster) Listen(ctx context.Context) (news bool) { return listen(ctx, r.paired()) }

// Follow is Listen for a roster that replaces one which has just listened. It takes
// over what that one heard, stored or not, and asks only the guests that are new.
func (r Roster) Follow(ctx context.Context, before Roster) (news bool) {
	var unheard []*Guest
	heard := before.paired()
	for _, guest := range r.paired() {
		if i := slices.IndexFunc(heard, func(old *Guest) bool { return old.is(guest.Line) }); i >= 0 {
			guest.pause, guest.gone = max(guest.pause, heard[i].pause), heard[i].gone
		} else {
			unheard = append(unheard, guest)
		}
	}
	return listen(ctx, unheard)
}

func listen(ctx context.Context, guests []*Guest) bool {
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	var news atomic.Bool
	var all sync.WaitGroup
	for _, guest := range guests {
		all.Go(func() {
			pause, gone := guest.pause, guest.gone
			guest.listen(ctx)
			if pause != guest.pause || gone != guest.gone {
				news.Store(true)
			}
		})
	}
	all.Wait()
	return news.Load()
}

func (g *Guest) listen(ctx context.Context) {
	received, err := g.Line.Pull(ctx, message.PauseThread)
	// Only the relay says that a channel is gone, so it may also take that back.
	if gone := errors.Is(err, channel.ErrRevoked); gone && !g.gone {
		g.gone = true
		_ = state.WriteFile(g.gonePath(), nil) // Without it, the next fetch finds the same.
	} else if err == nil && g.gone {
		g.gone = false
		_ = os.Remove(g.gonePath())
	}
	for _, r := range received {
		var pause message.Pause
		if r.Decode(&pause) == nil {
			g.pause = max(g.pause, min(pause.Number, maxPause))
		}
	}
	// A pause that cannot be stored stays on the relay, for each later call to fetch.
	if len(received) > 0 && g.storePause(ctx) == nil {
		_ = g.Line.Ack(ctx, received...)
	}
}

func (g *Guest) storePause(ctx context.Context) error {
	unlock, err := state.Lock(ctx, g.Line.Path("pause.lock"))
	if err != nil {
		return err
	}
	defer unlock()
	var stored int64
	_ = state.Read(g.pausePath(), formatVersion, &stored) // Another process may have heard a later one.
	g.pause = max(g.pause, stored)
	return state.Write(g.pausePath(), formatVersion, g.pause)
}
