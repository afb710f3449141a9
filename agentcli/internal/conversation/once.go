package conversation

import (
	"context"
	"os"
	"slices"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// twinLife is how soon after one hook has answered a call the host runs the next.
const twinLife = 10 * time.Second

// A sighting is one call, as the hooks that were shown it have left it.
type sighting struct {
	// Via lists those hooks.
	Via []string `json:"via"`
	// Reply is nil while the first is deciding.
	Reply *host.Reply `json:"reply,omitempty"`
}

// Once settles a call that reaches several of our hooks, each known by its via.
// The first decides, and each of the others gets its reply, once.
func (c *Conversation) Once(ctx context.Context, key, via string, decide func() host.Reply) host.Reply {
	if c == nil {
		return decide()
	}
	path := c.path("calls", key+".json")
	reply, unlock := c.join(ctx, path, via)
	if unlock == nil {
		return decide()
	}
	defer unlock()
	if reply != nil {
		return *reply
	}
	seen := sighting{Via: []string{via}}
	_ = state.Write(path, formatVersion, seen) // If it is not recorded, the owner is asked twice.
	decided := decide()
	seen.Reply = &host.Reply{Decision: decided.Decision, Reason: decided.Reason}
	if _, err := os.Stat(path); err == nil { // An uninstall may have removed it meanwhile.
		_ = state.Write(path, formatVersion, seen)
	}
	return decided
}

// join waits for another hook that is deciding the call, and takes its reply if
// there is one. The unlock is nil if this hook must decide apart.
func (c *Conversation) join(ctx context.Context, path, via string) (reply *host.Reply, unlock func()) {
	state.Expire(c.path("calls"), time.Now(), time.Hour)
	for {
		unlock, ok, err := state.TryLock(path + ".lock")
		var seen sighting
		known := state.Read(path, formatVersion, &seen) == nil
		again := slices.Contains(seen.Via, via) // The same hook means another call.
		switch {
		case err != nil, !ok && again && seen.Reply == nil, !ok && ctx.Err() != nil:
			return nil, nil
		case !ok:
			time.Sleep(20 * time.Millisecond)
		case !known || again || seen.Reply == nil || !state.Within(path, time.Now(), twinLife):
			return nil, unlock
		default:
			seen.Via = append(seen.Via, via)
			if state.Write(path, formatVersion, seen) != nil {
				return nil, unlock
			}
			return seen.Reply, unlock
		}
	}
}
