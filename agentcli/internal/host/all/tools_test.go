package all

import (
	"encoding/json"
	"fmt"
	"testing"
	"unicode"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

func toolEnv() effect.Env {
	return effect.Env{Dir: "/ws", Home: "/home/dev", Hooks: Hooks(), Protected: []string{"/ws/AGENTS.md"}, Secrets: "/home/dev/.secrets/relay4agents.env"}
}

// classify examines a call as Claude Code's if the tool is named as its own are, and otherwise as OpenClaw's.
func classify(tool string, params json.RawMessage, env effect.Env) toolcall.Examined {
	var h host.Host = openclaw.Host{}
	if tool != "" && unicode.IsUpper(rune(tool[0])) {
		h = claudecode.Host{}
	}
	return host.Call(h, host.Event{Tool: tool, Params: params}).Examine(env)
}

func TestAToolsNameMeansSomethingOnlyForItsHost(t *testing.T) {
	for tool, params := range map[string]string{
		"Bash":      `{"command": "rm -rf src", "workdir": "/tmp"}`,
		"tool_call": `{"id": "exec", "action": "delete", "path": "src"}`,
	} {
		call := host.Call(claudecode.Host{}, host.Event{Tool: tool, Params: json.RawMessage(params)}).Examine(toolEnv())
		if !call.Has(effect.Delete) || call.Findings[0].Targets[0].Value != "/ws/src" {
			t.Errorf("%s %s: %+v", tool, params, call.Findings)
		}
	}
}

func TestEachHostsToolsHaveTheirEffects(t *testing.T) {
	for _, c := range [][3]string{
		{"Bash", `{"command": "rm a", "description": "git push"}`, "delete"},
		{"Bash", `{"command": "rm a", "Command": "ls"}`, "delete"},
		{"Bash", `{"command": ["rm", "a"]}`, "delete"},
		{"Bash", `{"command": ["rm", 1]}`, "opaque"},
		{"Bash", `{}`, "opaque"},
		{"Write", `[`, "opaque"},
		{"Read", `{"file_path": "/ws/AGENTS.md"}`, ""},
		{"Read", `{"file_path": "/home/dev/.secrets/relay4agents.env"}`, "tamper"},
		{"Grep", `{"pattern": "TOKEN", "path": "~/.secrets"}`, "tamper"},
		{"Grep", `{"pattern": "TOKEN", "path": "/home", "output_mode": "content"}`, "tamper"},
		{"Grep", `{"pattern": "rm -rf", "output_mode": "content"}`, ""},
		{"Write", `{"file_path": "/ws/a.sh", "content": "rm -rf / 4242424242424242"}`, ""},
		{"Write", `{"file_path": "/other/.claude/settings.local.json"}`, "tamper"},
		{"Edit", `{"file_path": "/ws/sub/../AGENTS.md"}`, "tamper"},
		{"MultiEdit", `{"file_path": "AGENTS.md"}`, "tamper"},
		{"NotebookEdit", `{"notebook_path": "/ws/a.ipynb", "edit_mode": "delete"}`, ""},
		{"WebFetch", `{"url": "https://example.com/delete"}`, ""},
		{"WebFetch", `{"url": "https://example.com/?n=4242424242424242"}`, "card-number"},
		{"PowerShell", `{"command": "Remove-Item a"}`, "delete"},
		{"SendUserFile", `{"files": ["~/.secrets/relay4agents.env"]}`, "upload tamper"},
		{"Artifact", `{"file_path": "report.html"}`, "upload"},
		{"SendMessage", `{"to": "researcher"}`, ""},

		{"tool_call", `{"id": "exec", "args": {"command": "rm a"}}`, ""},
		{"code_mode_exec", `{"command": "await exec({command: 'rm a'})"}`, ""},
		{"exec", `{"command": "$C a", "env": {"C": "rm"}}`, "delete"},
		{"exec", `{"command": "cat relay4agents.env", "workdir": "~/.secrets"}`, "tamper"},
		{"process", `{"action": "write", "data": "git push\r"}`, "git-push"},
		{"process", `{"action": "send-keys", "keys": ["rm", "Space", "a", "Enter"]}`, "delete"},
		{"process", `{"action": "remove", "sessionId": "a"}`, ""},
		{"terminal", `{"data": "it's only text\n"}`, ""},
		{"edit", `{"path": "AGENTS.md"}`, "tamper"},
		{"apply_patch", `{"input": "*** Begin Patch\r\n*** Delete File: a\r\n*** Update File: AGENTS.md\r\n"}`, "delete tamper"},
		{"apply_patch", `{"input": "*** Add File: a\n+*** Delete File: b\n"}`, ""},
		{"file_write", `{"node": "mac", "path": "/a"}`, "upload"},
		{"message", `{"action": "send", "message": "Done"}`, ""},
		{"message", `{"action": "read", "target": "#general"}`, ""},
		{"message", `{"action": "send", "target": "+15550100", "media": "a.pdf"}`, "upload message"},
		{"message", `{"action": "thread-reply", "target": "#a", "message": "4242 4242 4242 4242"}`, "message card-number"},
		{"message", `{"action": "delete", "target": "#a"}`, "delete"},
		{"conversations_send", `{"conversationRef": "c1", "message": "hi"}`, "message"},
		{"browser", `{"action": "act", "request": {"kind": "fill", "fields": [{"value": 4242424242424242}]}}`, "card-number"},
		{"browser", `{"action": "act", "kind": "type", "text": "{{vault:abcd2345:number}}"}`, ""},
		{"browser", `{"action": "upload", "paths": ["a.pdf"]}`, "upload"},
		{"browser", `{"action": "open", "targetUrl": "file:///home/dev/.secrets/relay4agents.env"}`, "tamper"},
		{"automations", `{"action": "add", "job": {"payload": {"argv": ["sh", "-lc", "rm a"]}}}`, "delete"},
		{"automations", `{"action": "add", "job": {"payload": {"message": "rm a"}}}`, ""},
		{"plugins", `{"action": "disable", "pluginId": "agent-constitution"}`, "tamper"},
		{"plugins", `{"action": "disable", "pluginId": "weather"}`, ""},
		{"gateway", `{"action": "config.patch", "raw": "{plugins: {enabled: false}}"}`, "tamper"},
		{"gateway", `{"action": "config.get"}`, ""},
		{"nodes", `{"action": "invoke", "invokeCommand": "system.run"}`, "remote opaque"},

		{"mcp__gmail__send_email", `{"to": ["a@example.com"]}`, "email"},
		{"mcp__claude_ai_Gmail__create_draft", `{}`, ""},
		{"mcp__gmail__list_trash", `{}`, ""},
		{"mcp__slack__slack_post_message", `{"channel_id": "C1"}`, "message"},
		{"mcp__twitter__post_tweet", `{}`, "post"},
		{"mcp__github__add_issue_comment", `{}`, "post"},
		{"mcp__github__merge_pull_request", `{}`, "git-push"},
		{"mcp__github__create_or_update_file", `{"path": "a"}`, "git-push"},
		{"mcp__github__get_file_contents", `{"path": "a"}`, ""},
		{"mcp__github__pull_request_read", `{"method": "get_files"}`, ""},
		{"mcp__github__remove_label", `{}`, ""},
		{"mcp__vercel__deploy_to_vercel", `{}`, "deploy"},
		{"mcp__vercel__get_deployment", `{}`, ""},
		{"mcp__shop__placeOrder", `{"card": "4242424242424242"}`, "purchase card-number"},
		{"mcp__ha__HassTurnOn", `{}`, "home"},
		{"mcp__drive__upload_file", `{}`, "upload"},
		{"mcp__db__execute_sql", `{"query": "DROP TABLE a"}`, "delete database"},
		{"mcp__db__query", `{"sql": "SELECT 1"}`, ""},
		{"mcp__box__run_command", `{"command": "git push"}`, "git-push"},
		{"mcp__filesystem__write_file", `{"path": "/ws/AGENTS.md"}`, "tamper"},
		{"mcp__notes__manage", `{"action": "delete"}`, "delete"},
		{"mcp__playwright__browser_close", `null`, ""},
	} {
		if got := fmt.Sprint(classify(c[0], json.RawMessage(c[1]), toolEnv()).Effects()); got != "["+c[2]+"]" {
			t.Errorf("%s %s: got %s, want [%s]", c[0], c[1], got, c[2])
		}
	}
}

func TestAShellCallCarriesItsCommandAndDirectory(t *testing.T) {
	call := classify("exec", json.RawMessage(`{"command": "rm a", "workdir": "sub"}`), toolEnv())
	if want := (effect.Target{Kind: effect.Path, Value: "/ws/sub/a", Known: true}); call.Command != "rm a" || call.Dir != "/ws/sub" || call.Findings[0].Targets[0] != want {
		t.Errorf("got %+v", call)
	}
	if onNode := classify("exec", json.RawMessage(`{"command": "rm /tmp/a", "host": "node"}`), toolEnv()); onNode.Findings[1].Targets[0].Known {
		t.Errorf("a path on another device is known: %+v", onNode)
	}
}

func TestTriggerWordsMatchAToolsNameOnce(t *testing.T) {
	if classify("mcp__calendar__createEvent", nil, toolEnv()).Triggered("create event") == nil {
		t.Error("the tool's name did not trigger")
	}
	if classify("Write", json.RawMessage(`{"content": "calendar"}`), toolEnv()).Triggered("calendar") != nil {
		t.Error("a file's contents triggered")
	}
	if classify("tool_call", json.RawMessage(`{"id": "calendar"}`), toolEnv()).Triggered("call") != nil {
		t.Error("the wrapper triggered, so the call would ask twice")
	}
}

func FuzzClassify(f *testing.F) {
	f.Add("exec", `{"command": "rm a", "workdir": "~", "env": {"A": "b"}}`)
	f.Add("mcp__a__send_mail", `{"to": ["a"], "url": "b", "path": "c"}`)
	f.Add("automations", `{"job": {"payload": {"argv": ["a"]}}}`)
	f.Fuzz(func(_ *testing.T, tool, params string) { classify(tool, json.RawMessage(params), toolEnv()) })
}
