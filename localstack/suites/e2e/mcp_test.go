//go:build mcp

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestTheSDKsClientAndTheFilesystemServerThroughTheGate(t *testing.T) {
	agent, owner := harness.Paired(t)
	owner.SetRules(
		message.Rule{ID: "w", Title: "Ask before changing letters", Enabled: true, Effects: []string{"write"}, Only: message.Conditions{Paths: []string{"letters"}}},
		message.Rule{ID: "r", Title: "Never read .env", Enabled: true, Action: message.ActionNever, Effects: []string{"read"}, Only: message.Conditions{Paths: []string{".env"}}},
	)
	agent.Run("heartbeat").Want(0)
	secret, notes := agent.Write(".env", "KEY=1"), agent.Write("letters/notes.txt", "plain notes")

	node, modules := harness.Tool(t, "node", "node"), filepath.Join(harness.Root(), ".tools/mcp/node_modules")
	cmd := agent.Exec(node, filepath.Join(harness.Root(), "localstack/suites/e2e/testdata/mcp/client.mjs"), modules,
		agent.CLI, "mcp", "--", node, modules+"/@modelcontextprotocol/server-filesystem/dist/index.js", agent.Workspace)
	input, err := cmd.StdinPipe()
	harness.Must(t, err)
	client := harness.Start(t, cmd)
	send := func(line map[string]any) { harness.Must(t, json.NewEncoder(input).Encode(line)) }
	call := func(id, tool, path string) {
		send(map[string]any{"id": id, "name": tool, "arguments": map[string]string{"path": path, "content": id}})
	}
	client.Await("write_file")

	call("approved", "write_file", notes)
	card := owner.Request()
	client.Await("approved progress: Waiting")
	call("other", "read_text_file", notes)
	client.Await("other ok: plain notes")
	owner.Approve(card)
	client.Await("approved ok")

	call("forbidden", "read_text_file", secret)
	client.Await("forbidden error: DENIED")
	call("denied", "write_file", notes)
	owner.Deny(owner.Request(), "")
	client.Await("denied error: DENIED")

	call("cancelled", "write_file", notes)
	card = owner.Request()
	send(map[string]any{"cancel": "cancelled"})
	for status := (message.RequestStatus{}); status.RequestID != card.RequestID || status.State != message.StateWithdrawn; {
		owner.Receive(&status)
	}
	owner.Approve(card)
	harness.Must(t, input.Close())
	if client.Wait().Want(0); agent.Read("letters/notes.txt") != "approved" || strings.Contains(client.Stdout(), "KEY=1") {
		t.Fatalf("the notes hold %q, and the client saw:\n%s", agent.Read("letters/notes.txt"), client.Stdout())
	}
}
