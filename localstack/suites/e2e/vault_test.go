package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// vaultCanary passes a card number's checksum, and is no issuer's.
const vaultCanary = "9731558046207316"

func vaultCard() message.VaultFields {
	return message.VaultFields{"number": vaultCanary, "expiry": "08/61", "cvv": "8264"}
}

// vaultEcho prints the card number as a careless command would, and then fails with 7.
const vaultEcho = `echo "plain $VAULT_NUMBER"; echo "error $VAULT_NUMBER" >&2
echo "$VAULT_NUMBER" | sed 's/..../& /g; s/^/spaced /'; echo "$VAULT_NUMBER" | sed 's/..../&-/g; s/^/dashed /'
printf 'split %.7s' "$VAULT_NUMBER"; sleep 0.1; echo "${VAULT_NUMBER#???????}"; echo "length ${#VAULT_NUMBER}"; exit 7`

func vaultWantEchoMasked(t *testing.T, output string) {
	t.Helper()
	harness.Contains(t, output, "error [VAULT_NUMBER]\n")
	// Where a host merges the two streams, any line of stderr can land inside one of stdout.
	stdout := regexp.MustCompile(`(error \[|Waiting up to |No device could |Released: ).*\n`).ReplaceAllString(output, "")
	for _, line := range []string{"plain", "spaced", "dashed", "split"} {
		harness.Contains(t, stdout, line+" [VAULT_NUMBER]")
	}
	harness.Contains(t, output, "length 16")
	vaultWantNoCanary(t, "the output", []byte(output))
}

// vaultWantNoCanary finds the canary even when it is grouped, or in UTF-16.
func vaultWantNoCanary(t *testing.T, where string, data []byte) {
	t.Helper()
	for _, between := range []string{"\x00", " ", "-", "+"} {
		data = bytes.ReplaceAll(data, []byte(between), nil)
	}
	for before := range bytes.SplitAfterSeq(data, []byte(vaultCanary)) {
		if bytes.HasSuffix(before, []byte(vaultCanary)) {
			t.Errorf("the canary is in %s: %q", where, before[max(0, len(before)-500):])
		}
	}
}

// vaultSearch looks for the canary in every file under dirs, each of which must hold some.
func vaultSearch(t *testing.T, dirs ...string) {
	t.Helper()
	for _, dir := range dirs {
		files := 0
		harness.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			var data []byte
			if err == nil && entry.Type().IsRegular() {
				data, err = os.ReadFile(path)
				files++
			}
			vaultWantNoCanary(t, path, data)
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return err
		}))
		if files == 0 {
			t.Errorf("%s has no files to search", dir)
		}
	}
}

// vaultAgent returns an agent whose temporary files are in its home, and whose keepers end with the test.
func vaultAgent(t *testing.T) *harness.Agent {
	t.Helper()
	agent := harness.NewAgent(t)
	agent.Env = append(agent.Env, "TMPDIR="+agent.Home)
	t.Cleanup(func() { vaultStopKeepers(t, agent) })
	return agent
}

func vaultPaired(t *testing.T) (*harness.Agent, *harness.Phone, *harness.Relay) {
	t.Helper()
	agent, relay := vaultAgent(t), harness.StartRelay(t)
	return agent, harness.Pair(t, relay, agent), relay
}

func vaultRequest(t *testing.T, owner *harness.Phone) phone.VaultRequest {
	t.Helper()
	request, err := owner.NextVaultRequest(harness.Context(t))
	harness.Must(t, err)
	return request
}

func vaultRelease(t *testing.T, owner *harness.Phone) phone.VaultRequest {
	t.Helper()
	request := vaultRequest(t, owner)
	harness.Must(t, owner.Release(harness.Context(t), request, vaultCard()))
	return request
}

func vaultHook(t *testing.T, agent *harness.Agent, event map[string]any) string {
	t.Helper()
	data, err := json.Marshal(event)
	harness.Must(t, err)
	return agent.StartWith(string(data), "hook", "openclaw", "--timeout", "0").Wait().Want(0).Stdout
}

func TestVaultRunMasksTheValuesAndLeavesNoTrace(t *testing.T) {
	t.Parallel()
	agent, owner, relay := vaultPaired(t)
	file := filepath.Join(t.TempDir(), "card.json")
	harness.Must(t, os.WriteFile(file, []byte("\ufeff{\"Number\": "+vaultCanary+",\r\n\"cvv\": \"8264\"}"), 0o600))
	run := agent.Start("vault", "run", "payment", "Renew the domain", "--", "sh", "-c", vaultEcho)
	owner.Testphone("release", file).Wait().Want(0, `"use":"run"`, "Renew the domain", `sh -c 'echo`, agent.Workspace)
	result := run.Wait().Want(7, "Released: VAULT_CVV, VAULT_NUMBER.")
	vaultWantEchoMasked(t, result.Stdout+result.Stderr)
	vaultWantNoCanary(t, "the relay's log", []byte(relay.Stdout()+relay.Stderr()))
	vaultSearch(t, agent.Home, relay.DataDir, owner.Dir)
}

func TestVaultRunPassesStdinAndSignalsThrough(t *testing.T) {
	t.Parallel()
	agent, owner, _ := vaultPaired(t)
	script := `trap 'echo caught; trap - TERM' TERM; read -r line; printf '%s? ' "$line"; while :; do sleep 0.05; done`
	run := agent.StartWith("Go on\n", "vault", "run", "payment", "Wait", "--", "sh", "-c", script)
	vaultRelease(t, owner)
	run.Await("Go on? ")
	run.Signal(syscall.SIGTERM)
	run.Await("caught")
	run.Signal(syscall.SIGTERM)
	run.Wait().Want(128 + int(syscall.SIGTERM))
}

func TestVaultRunsNothingWithoutARelease(t *testing.T) {
	t.Parallel()
	agent, owner, _ := vaultPaired(t)
	ctx := harness.Context(t)
	start := func(flags ...string) *harness.Process {
		return agent.Start(append(append([]string{"vault", "run", "otp", "Sign in"}, flags...), "--", "touch", "ran")...)
	}
	wantWithdrawn := func(request phone.VaultRequest) {
		t.Helper()
		if withdrawn, err := owner.Withdrawn(ctx, request); !withdrawn {
			t.Errorf("the card was left on the phone (%v)", err)
		}
	}

	run := start()
	harness.Must(t, owner.Refuse(ctx, vaultRequest(t, owner), "Not that site"))
	run.Wait().Want(1, "NOT RELEASED", "refused", "Not that site")

	run = start()
	request := vaultRequest(t, owner)
	run.Signal(os.Interrupt)
	run.Wait().Want(1, "interrupted")
	wantWithdrawn(request)

	run = start()
	request = vaultRequest(t, owner)
	harness.Must(t, owner.Wake(ctx, owner.Edit(func(p *message.Policy) { p.Paused = true }), phone.Request{Check: message.Check{RequestID: request.RequestID}}))
	run.Wait().Want(1, "paused")
	wantWithdrawn(request)

	start().Wait().Want(1, "paused")
	if _, err := os.Stat(filepath.Join(agent.Workspace, "ran")); err == nil || owner.Waiting(message.VaultRequest{}) > 0 {
		t.Error("the command ran, or a paused agent asked")
	}
}

func TestVaultRefusesBadArgumentsBeforeAsking(t *testing.T) {
	t.Parallel()
	agent, owner, _ := vaultPaired(t)
	agent.Run("vault").Want(1, "vault run, vault fill or vault get")
	agent.Run("vault", "get", "passport", "Travel").Want(1, "bank_account")
	agent.Run("vault", "get", "payment", "Two", "words").Want(1, "in quotes")
	agent.Run("vault", "fill", "payment", " ").Want(1, "reason")
	agent.Run("vault", "get", "custom", "Deploy", "--fields", "a=b").Want(1, "--fields")
	agent.Run("vault", "run", "payment", "Pay", "true").Want(1, "after --")
	agent.Run("vault", "run", "payment", "Pay", "--", "no-such-program").Want(127, "sh -c")
	agent.Run("vault", "run", "payment", "Pay", "--", agent.Write("notes.txt", "")).Want(126)
	half := strings.Repeat("x", message.MaxSize/2)
	agent.Run("vault", "run", "payment", half, "--", "true", half).Want(1, "too large")
	if owner.Waiting(message.VaultRequest{}) > 0 {
		t.Error("the owner was asked")
	}
	harness.NewAgent(t).Run("vault", "get", "otp", "Sign in").Want(1, "not paired")
}

func TestVaultFillGoesThroughTheHookUnasked(t *testing.T) {
	t.Parallel()
	agent, owner, relay := vaultPaired(t)
	owner.SetRules(phone.Templates()...)
	fill := agent.Start("vault", "fill", "payment", "Check out")
	vaultRelease(t, owner)
	result := fill.Wait().Want(0)
	vaultWantNoCanary(t, "the output", []byte(result.Stdout+result.Stderr))
	number := regexp.MustCompile(`(?m)^.*:number}}$`).FindString(result.Stdout)
	typing := func(text string) string {
		params := map[string]any{"action": "act", "kind": "type", "ref": "e1", "text": text}
		return vaultHook(t, agent, map[string]any{"event": "before_tool_call", "toolName": "browser", "params": params})
	}
	reading := map[string]any{"event": "tool_result", "toolName": "browser", "result": map[string]any{"text": "9731 5580 4620 7316"}}

	harness.Contains(t, typing(number), `"text":"`+vaultCanary+`"`)
	harness.Contains(t, vaultHook(t, agent, reading), `"text":"`+number+`"`)
	if owner.Waiting(message.Check{}) > 0 {
		t.Error("the owner was asked a second time")
	}
	harness.Contains(t, typing("4242424242424242"), `"block":true`)
	vaultSearch(t, agent.Home, relay.DataDir, owner.Dir)

	for _, label := range []string{number, "[VAULT_API_KEY]"} {
		for tool, params := range map[string]map[string]any{
			"write": {"path": "config.txt", "content": "card: " + label},
			"exec":  {"command": "echo '" + label + "' > config.txt"},
		} {
			writing := map[string]any{"event": "before_tool_call", "toolName": tool, "params": params}
			harness.Contains(t, vaultHook(t, agent, writing), `"block":true`, label, "replace the real text")
		}
	}

	owner.Edit(func(p *message.Policy) { p.Paused = true })
	agent.Run("heartbeat").Want(0)
	harness.Contains(t, typing(number), `"block":true`, "paused")
}

func TestVaultGetPrintsAPrivateFile(t *testing.T) {
	t.Parallel()
	agent, owner, _ := vaultPaired(t)
	get := agent.Start("vault", "get", "payment", "Check out")
	vaultRelease(t, owner)
	path := strings.TrimSuffix(get.Wait().Want(0, "gone in").Stdout, "\n")
	info, err := os.Stat(path)
	harness.Must(t, err)
	data, err := os.ReadFile(path)
	harness.Must(t, err)
	var fields message.VaultFields
	if json.Unmarshal(data, &fields) != nil || fields["number"] != vaultCanary || info.Mode() != 0o600 {
		t.Errorf("the file has mode %v, and holds %s", info.Mode(), data)
	}
}
