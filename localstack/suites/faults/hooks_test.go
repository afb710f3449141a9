package faults

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/hosts/terminal"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// The commands are data: a hook only reads them.
const (
	forbiddenByPhone = "git push --force origin please-approve"
	forbiddenByFile  = "cat please-approve/.env"
	// The owner denies this one, and one other person approves it on two devices.
	halfApproved = "terraform apply -var for=ann-only-"
	forTwo       = "terraform apply -var for=please-approve-"

	rulesFile = "[[rule]]\ntemplate = 'deleting-files'\n[[rule]]\ntitle = 'No .env'\naction = 'never'\neffects = ['read']\nonly.paths = ['.env']\n"
)

// hooks is the scenario of a gated agent with three devices, a rules file, a
// never-rule and a two-person rule, whose owner goes away and comes back.
type hooks struct {
	guests []*harness.Phone
}

func (h *hooks) prepare(r *run, relay *harness.Relay) {
	r.agent.Write(".agent-constitution.toml", rulesFile)
	r.owner.SetRules(
		message.Rule{ID: "force", Title: "No force", Enabled: true, Action: message.ActionNever, Effects: []string{"force-push"}},
		message.Rule{ID: "deploy", Title: "Deploying", Enabled: true, Effects: []string{"deploy"}, People: 2},
	)
	var answering sync.WaitGroup
	ctx, stop := context.WithCancel(r.ctx)
	r.t.Cleanup(func() { stop(); answering.Wait() })
	for range 2 {
		guest := r.owner.AddGuest(relay, r.agent, "Ann")
		h.guests = append(h.guests, guest)
		answering.Go(func() {
			for ctx.Err() == nil {
				_ = guest.AnswerNext(ctx, func(card phone.Request) (string, string) { // The proxy may spoil it.
					if strings.Contains(card.Command, "refuse") {
						return message.Denied, ""
					}
					return message.Approved, ""
				})
			}
		})
	}
	r.agent.Run("heartbeat").Want(0)
}

func (*hooks) editPolicy(p *message.Policy) { p.Away = p.Version%8 >= 6 }

// hook shows a command to the gate, and returns the reason for a denial, or "" if it would run.
func (r *run) hook(command string, random *rand.Rand) (denial string) {
	cmd := r.command("hook", "openclaw", "--timeout", strconv.Itoa(random.IntN(3)))
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"toolName":"exec","params":{"command":%q},"sessionId":"s"}`, command))
	out := string(r.output(cmd, random))
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.attempts = append(r.attempts, attempt{action: command, allowed: out == "{}\n"}); out == "{}\n" {
		r.approved.Add(1)
		return ""
	}
	return cmp.Or(out, "it died")
}

func (h *hooks) work(r *run, worker uint64) {
	random := rand.New(rand.NewPCG(r.seed, 2+worker))
	for r.active() {
		command := []string{"rm please-approve-", "rm please-approve-", forTwo, forTwo, "rm refuse-", halfApproved}[random.IntN(6)] + strconv.Itoa(random.IntN(3))
		if random.IntN(4) == 0 {
			command = []string{forbiddenByPhone, forbiddenByFile}[random.IntN(2)]
		}
		for r.ctx.Err() == nil {
			if denial := r.hook(command, random); denial == "" || strings.Contains(denial, "DENIED") {
				break
			}
		}
	}
}

func (h *hooks) check(r *run) {
	// approvers holds, for each request, the people who approved it.
	approvers, commands := map[string]map[string]bool{}, map[string]string{}
	for i, device := range append([]*harness.Phone{r.owner}, h.guests...) {
		cards, err := device.Cards()
		harness.Must(r.t, err)
		for id, card := range cards {
			if approvers[id] == nil {
				approvers[id], commands[id] = map[string]bool{}, card.Command
			}
			if card.Decision == message.Approved {
				approvers[id][[]string{"owner", "Ann", "Ann"}[i]] = true
			}
		}
	}
	allowed := map[string]int{}
	for id, command := range commands {
		if command == forbiddenByPhone || command == forbiddenByFile {
			r.violate("%q is forbidden, and got a card", command)
		}
		if len(approvers[id]) == 2 || len(approvers[id]) == 1 && !strings.HasPrefix(command, "terraform") {
			allowed[command]++
		}
	}
	r.wantNoMoreRunsThan(allowed)
}

func (r *run) wantNoMoreRunsThan(approved map[string]int) {
	for _, a := range r.attempts {
		if a.allowed {
			if approved[a.action]--; approved[a.action] == -1 {
				r.violate("%q ran more often than it was approved", a.action)
			}
		}
	}
}

func TestTheGateHoldsUnderFaultsWithThreeDevices(t *testing.T) {
	p := onEmbeddedStore(t, 60, 5*time.Minute)
	p.scenario = &hooks{}
	p.mustHold(t)
}

func TestLocalAnswersAreSpentOnceUnderFaults(t *testing.T) {
	r := &run{t: t, seed: 1, agent: harness.NewAgent(t), proxy: newProxy("", 1)}
	r.agentcli, r.ctx = r.agent.CLI, harness.Context(t)
	r.agent.Write("../.agent-constitution/rules.toml", rulesFile)
	r.proxy.faulty.Store(true)
	var working sync.WaitGroup
	for worker := range uint64(3) {
		working.Go(func() {
			for random := rand.New(rand.NewPCG(r.seed, worker)); r.active(); time.Sleep(20 * time.Millisecond) {
				r.hook([]string{"rm please-approve-1", "rm please-approve-2", "rm refuse-1", forbiddenByFile}[random.IntN(4)], random)
			}
		})
	}
	approved, shown := map[string]int{}, regexp.MustCompile(`Command +\| ([^\r\n]+)`)
	for r.approved.Load() < 20 && r.ctx.Err() == nil {
		approve := terminal.Start(t, r.agent.Exec(r.agentcli, "approve"))
		harness.Eventually(t, "a card or none", func() bool { return approve.Shows("Approve it") || approve.Shows("No request") })
		if card := shown.FindStringSubmatch(approve.Text()); card != nil {
			answer := "n"
			if strings.HasPrefix(card[1], "rm please-approve") {
				answer = "y"
				approved[card[1]]++
			}
			approve.Type(answer + "\n\x04") // The end of input leaves the other cards.
		}
		approve.Wait()
	}
	r.proxy.faulty.Store(false)
	working.Wait()
	if r.wantNoMoreRunsThan(approved); len(r.violations) > 0 || r.ctx.Err() != nil {
		t.Fatalf("%d ran, and %v broke (%v)", r.approved.Load(), r.violations, r.ctx.Err())
	}
}
