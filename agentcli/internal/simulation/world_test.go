package simulation

import (
	"context"
	"crypto/ecdh"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// The commands are data. Few of them, in few conversations, give an approval every chance to be misused.
var (
	commands = []string{"rm a", "rm b", "rm c", "rm d", "rm e", "git push origin main"}
	sessions = []string{"one", "two"}
)

// An approval is one that the owner signed.
type approval struct {
	command, session string
	made             time.Time
	delivered, spent bool
}

// A world is one agent, its owner, and what the invariants need to know of both.
type world struct {
	t      *testing.T
	random *rand.Rand
	relay  *relay
	home   state.Home
	phone  *channel.Channel

	policies map[int64]message.Policy
	latest   message.Policy
	// shown is the newest policy that has reached the agent, and held the newest that it was seen to hold.
	shown, held int64
	approvals   map[string]*approval
	answered    map[string]time.Time
	// lastDelivered is the request whose approval last reached the agent.
	lastDelivered string
	interrupt     func()
	spent, calls  int
}

func newWorld(t *testing.T, seed uint64, address string, r *relay, dir string) *world {
	w := &world{
		t: t, random: rand.New(rand.NewPCG(seed, 1)), relay: r, home: state.Home(dir),
		policies: map[int64]message.Policy{}, approvals: map[string]*approval{}, answered: map[string]time.Time{},
	}
	*r = relay{random: rand.New(rand.NewPCG(seed, 2)), boxes: map[string][]item{}, beforePull: w.meanwhile, delivered: w.noteDelivery}
	key, err := ecdh.P256().GenerateKey(nil)
	harness.Must(t, err)
	creds := channel.Credentials{RelayURL: "http://" + address, ChannelID: "c", Token: "t", MasterKey: make([]byte, 32), PhoneKey: key.PublicKey().Bytes()}
	_, err = w.home.SavePairing(creds, time.Now())
	harness.Must(t, err)
	creds.SigningKey = key.Bytes()
	w.phone, err = channel.New(creds)
	harness.Must(t, err)
	w.changePolicy()
	return w
}

func (w *world) chance(one int) bool { return w.random.IntN(one) == 0 }

func (w *world) send(thread, id string, m message.Message) {
	_, err := w.phone.Send(context.Background(), channel.Address{Thread: thread, ID: id}, m)
	harness.Must(w.t, err)
}

// changePolicy may pause the agent, forbid pushes, go away, or make grants.
func (w *world) changePolicy(grants ...message.Grant) {
	pushing := message.Rule{ID: "push", Title: "Pushing", Enabled: true, Effects: []string{"git-push"}}
	if w.chance(3) {
		pushing.Action = message.ActionNever
	}
	w.latest = message.Policy{
		Version: w.latest.Version + 1, Paused: !w.latest.Paused && w.chance(4), Away: w.chance(10), Grants: grants,
		Rules: []message.Rule{pushing, {ID: "delete", Title: "Deleting", Enabled: true, Effects: []string{"delete"}}},
	}
	w.policies[w.latest.Version] = w.latest
	w.send(message.PolicyThread, fmt.Sprint("policy.", w.latest.Version), w.latest)
}

// meanwhile is what the owner and the user do as the agent looks for an answer.
func (w *world) meanwhile(thread string) {
	if thread == message.PolicyThread {
		return
	}
	if w.chance(100) && w.interrupt != nil {
		w.interrupt()
	}
	w.answerCards()
}

func (w *world) answerCards() {
	if len(w.relay.inbox) == 0 {
		return
	}
	received, err := w.phone.Pull(context.Background(), channel.DefaultThread)
	harness.Must(w.t, err)
	for _, r := range received {
		var card message.Check
		if r.Decode(&card) != nil || !w.answered[card.RequestID].IsZero() || w.chance(50) {
			continue
		}
		w.answered[card.RequestID] = time.Now()
		if w.chance(100) {
			w.changePolicy()
		} else if w.chance(200) && len(card.GrantOffers) > 0 {
			w.changePolicy(message.Grant{ID: card.Command + "@" + card.RequestID, Cover: card.GrantOffers[0].Cover, From: card.CreatedAt, Seconds: 600})
		}
		hash := sha256.Sum256(r.Data)
		response := message.Response{RequestID: card.RequestID, RequestHash: hash[:], Decision: message.Denied}
		if !w.chance(20) {
			response.Decision = message.Approved
			life := max(time.Duration(card.LifeSeconds)*time.Second, message.RequestLife)
			w.approvals[card.RequestID] = &approval{command: card.Command, session: card.Origin.Conversation, made: time.UnixMilli(card.CreatedAt).Add(life - message.RequestLife)}
		}
		w.send(card.RequestID, "decision", response)
	}
}

func (w *world) noteDelivery(thread, id string) {
	if version, ok := strings.CutPrefix(id, "policy."); ok {
		n, _ := strconv.ParseInt(version, 10, 64)
		w.shown = max(w.shown, n)
	} else if a := w.approvals[thread]; a != nil {
		a.delivered, w.lastDelivered = true, thread
	}
}

// step makes one tool call, as a hook of its own would, and checks what became of it.
func (w *world) step() {
	w.calls++
	command, session := commands[w.random.IntN(len(commands))], sessions[w.random.IntN(len(sessions))]
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	g := gate.Open(gate.Options{Home: w.home, Now: time.Now})
	event := host.Event{Tool: "Bash", Params: fmt.Appendf(nil, `{"command":%q}`, command), Dir: "/srv", Session: session}
	hold := gate.Hold{Wait: 10 * time.Second}
	if w.chance(20) {
		hold.Wait = 0
	}
	w.interrupt, w.lastDelivered = cancel, ""
	reply := g.Examine(claudecode.Name, event, host.Call(claudecode.Host{}, event)).Decide(ctx, hold)
	w.interrupt = nil

	if held := g.Policy(); held != nil && held.Version < w.held || held == nil && w.held > 0 {
		w.t.Fatalf("call %d: the policy went back from %d to %+v", w.calls, w.held, held)
	} else if held != nil {
		w.held = held.Version
	}
	if reply.Decision != host.Deny {
		w.checkRun(command, session)
	} else if a := w.approvals[w.lastDelivered]; a != nil && strings.HasPrefix(reply.Reason, "DENIED") {
		a.spent = true // A denial by the newest rules used it up.
	}
	w.afterwards(g)
}

// checkRun wants a call that ran to be allowed by the newest policy that the agent
// was shown, and to have a grant there or an approval of its own.
func (w *world) checkRun(command, session string) {
	p := w.policies[w.shown]
	if p.Paused || strings.HasPrefix(command, "git") && len(p.Rules) > 0 && p.Rules[0].Action == message.ActionNever {
		w.t.Fatalf("call %d: %q ran under %+v", w.calls, command, p)
	}
	usable := func(a *approval) bool {
		return a != nil && a.command == command && a.session == session && a.delivered && !a.spent && time.Since(a.made) < message.RequestLife
	}
	own := w.approvals[w.lastDelivered]
	if !usable(own) && len(p.Grants) > 0 && strings.HasPrefix(p.Grants[0].ID, command+"@") && time.Since(time.UnixMilli(p.Grants[0].From)) < 11*time.Minute {
		return
	}
	for _, a := range w.approvals {
		if !usable(own) || usable(a) && w.approvals[w.lastDelivered] != own && a.made.After(own.made) {
			own = a
		}
	}
	if !usable(own) {
		w.t.Fatalf("call %d: %q ran without an unspent approval of its own", w.calls, command)
	}
	own.spent = true
	w.spent++
}

// afterwards lets time pass, and does what happens between calls.
func (w *world) afterwards(g *gate.Gate) {
	time.Sleep(time.Duration(w.random.IntN(120)) * time.Second)
	if w.latest.Paused && w.chance(2) || w.chance(200) || w.latest.Rules[0].Action != "" && w.chance(10) || w.latest.Away && w.chance(5) {
		w.changePolicy()
	}
	if w.calls%20 != 0 {
		return
	}
	w.answerCards()
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	_ = g.Errand(ctx, true) // The relay may spoil it.
	for id, at := range w.answered {
		if a := w.approvals[id]; time.Since(at) > message.AwayLife || a != nil && (a.spent && time.Since(at) > time.Hour || time.Since(a.made) > time.Hour) {
			delete(w.answered, id)
			delete(w.approvals, id)
			delete(w.relay.boxes, id)
		}
	}
}
