package faults

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

const workers = 8

// plan describes one run. The seed fixes the faults that are drawn, though not
// which request meets which, since that is up to the scheduler.
type plan struct {
	approvals int
	// limit is when the run gives up.
	limit   time.Duration
	relay   *harness.Relay
	restart func()
	// agentcli, if set, replaces the real binary.
	agentcli string
	// scenario is what the workers do. Without one, they run check.
	scenario scenario
}

// A scenario is one kind of work, and the invariants that are its own.
type scenario interface {
	prepare(r *run, relay *harness.Relay)
	work(r *run, worker uint64)
	// editPolicy is what each new policy changes.
	editPolicy(*message.Policy)
	check(r *run)
}

// checks is the scenario of an agent that asks by itself.
type checks struct{}

func (checks) prepare(*run, *harness.Relay) {}
func (checks) work(r *run, worker uint64)   { r.work(worker) }
func (checks) editPolicy(*message.Policy)   {}
func (checks) check(r *run)                 { r.checkInvariants() }

// attempt is what one agentcli check said.
type attempt struct {
	action            string
	allowed           bool
	Status, RequestID string
}

type run struct {
	plan
	t     *testing.T
	ctx   context.Context
	seed  uint64
	proxy *proxy
	agent *harness.Agent
	owner *harness.Phone

	approved, agentKills, fullDisks atomic.Int64
	mu                              sync.Mutex
	attempts                        []attempt
	violations                      []string
}

// execute returns the invariants that were broken.
func (p plan) execute(t *testing.T) []string {
	r := &run{plan: p, t: t, seed: 1, agent: harness.NewAgent(t)}
	if seed, err := strconv.ParseUint(os.Getenv("FAULT_SEED"), 10, 64); err == nil {
		r.seed = seed
	}
	if r.agentcli == "" {
		r.agentcli = harness.Bin(t, "agentcli")
	}
	r.proxy = newProxy(p.relay.URL, r.seed)
	front := httptest.NewServer(r.proxy)
	t.Cleanup(front.Close)
	fronted := &harness.Relay{URL: front.URL, Key: p.relay.Key}
	r.owner = harness.Pair(t, fronted, r.agent)
	var cancel context.CancelFunc
	r.ctx, cancel = context.WithTimeout(t.Context(), p.limit)
	defer cancel()

	if r.scenario == nil {
		r.scenario = checks{}
	}
	r.scenario.prepare(r, fronted)

	start := time.Now()
	r.proxy.faulty.Store(true)
	var group sync.WaitGroup
	for i := range uint64(workers) {
		group.Go(func() { r.scenario.work(r, i) })
	}
	group.Go(r.changePolicy)
	settled := make(chan struct{})
	go func() { group.Wait(); close(settled) }()
	relayKills, phoneKills := r.supervise(settled)
	r.proxy.repeats.Wait()

	if r.ctx.Err() != nil {
		r.violate("did not settle within %v", r.limit)
	} else {
		r.scenario.check(r)
	}
	t.Logf("seed %d: %d approvals in %d attempts, %v; kills: %d agent, %d relay, %d phone; %d full disks; faults: %v", r.seed, r.approved.Load(),
		len(r.attempts), time.Since(start).Round(time.Second), r.agentKills.Load(), relayKills, phoneKills, r.fullDisks.Load(), r.proxy.tally())
	return r.violations
}

// supervise keeps a phone answering, and kills it and the relay, until the
// approvals are in. Then the faults stop, and what is under way must settle.
func (r *run) supervise(settled <-chan struct{}) (relayKills, phoneKills int) {
	random := rand.New(rand.NewPCG(r.seed, 1))
	answering := r.owner.Testphone("answer", "by-text")
	defer func() { answering.Kill() }()
	for next := int64(0); ; {
		select {
		case <-settled:
			return relayKills, phoneKills
		case <-answering.Done():
			answering = r.owner.Testphone("answer", "by-text")
		case <-time.After(5 * time.Millisecond):
		}
		// Kills keep pace with the work, so that a slow machine still gets on.
		switch done := r.approved.Load(); {
		case done >= int64(r.approvals):
			r.proxy.faulty.Store(false)
		case done >= next:
			if next = done + 1 + random.Int64N(20); relayKills*2 < phoneKills {
				relayKills++
				r.restart()
			} else {
				phoneKills++
				answering.Kill()
			}
		}
	}
}

func (r *run) active() bool { return r.proxy.faulty.Load() && r.ctx.Err() == nil }

// work asks until each action is decided. Actions repeat, among workers too,
// so that an approval has every chance to be used twice.
func (r *run) work(worker uint64) {
	random := rand.New(rand.NewPCG(r.seed, 2+worker))
	for r.active() {
		action := fmt.Sprint([]string{"refuse ", "please-approve "}[min(random.IntN(5), 1)], random.IntN(workers))
		for decided := false; !decided && r.ctx.Err() == nil; {
			cmd := r.command("check", "--json", "--rule", "Faults", "--action", action, "--timeout", strconv.Itoa(random.IntN(2)))
			out := r.output(cmd, random)
			a := attempt{action: action, allowed: cmd.ProcessState != nil && cmd.ProcessState.Success()}
			_ = json.Unmarshal(out, &a) // A killed process may have said nothing.
			if decided = a.allowed || a.Status == "denied"; a.allowed {
				r.approved.Add(1)
			}
			r.mu.Lock()
			r.attempts = append(r.attempts, a)
			r.mu.Unlock()
		}
	}
}

// changePolicy sends new policies, and watches the version that the agent holds.
func (r *run) changePolicy() {
	random := rand.New(rand.NewPCG(r.seed, 100))
	for held := int64(0); r.active(); time.Sleep(20 * time.Millisecond) {
		policy, _ := r.owner.EditPolicy(r.ctx, r.scenario.editPolicy) // The proxy may spoil it.
		r.output(r.command("refresh"), random)
		if policy.Version > 1 {
			policy.Version = 1 + random.Int64N(policy.Version-1)
			_ = r.owner.SendPolicy(r.ctx, policy) // As a relay that repeats an old one would.
			r.output(r.command("refresh"), random)
		}
		now := r.status().PolicyVersion
		if now < held && r.ctx.Err() == nil {
			r.violate("the policy went back from %d to %d", held, now)
		}
		held = now
	}
}

func (r *run) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, r.agentcli, args...)
	cmd.Env, cmd.Dir = r.agent.Env, r.agent.Workspace
	return cmd
}

// onAFullDisk makes cmd fail at every write to a file, now and then.
func (r *run) onAFullDisk(cmd *exec.Cmd, random *rand.Rand) *exec.Cmd {
	if r.active() && random.IntN(12) == 0 {
		r.fullDisks.Add(1)
		cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 0 && exec "$0" "$@"`}, cmd.Args...)
	}
	return cmd
}

// output runs cmd, and now and then kills it on the way.
func (r *run) output(cmd *exec.Cmd, random *rand.Rand) []byte {
	cmd = r.onAFullDisk(cmd, random)
	doomed, after := r.active() && random.IntN(8) == 0, time.Duration(random.Int64N(int64(40*time.Millisecond)))
	var out bytes.Buffer
	if cmd.Stdout = &out; cmd.Start() != nil {
		return nil
	}
	if doomed {
		defer time.AfterFunc(after, func() { _ = cmd.Process.Kill() }).Stop()
	}
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() == -1 {
		r.agentKills.Add(1)
	}
	return out.Bytes()
}

func (r *run) status() (s struct{ PolicyVersion, OpenRequests int64 }) {
	out, _ := r.command("status", "--json").Output()
	_ = json.Unmarshal(out, &s) // A failure reads as holding no policy, which is a violation.
	return s
}

func (r *run) violate(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.violations = append(r.violations, fmt.Sprintf(format, args...))
}
