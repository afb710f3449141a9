package all

import (
	"encoding/json"
	"fmt"
	"strings"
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
		{"mcp__gmail__send_email", `{"to": "a@example.com", "attachments": [{"path": "a.pdf"}]}`, "upload email"},
		{"mcp__gmail__send_email", `{"attachmentPaths": ["~/.secrets/relay4agents.env"]}`, "upload email tamper"},
		{"mcp__slack__post_message", `{"channel": "#a", "attachments": [{"text": "Done"}]}`, "message"},
		{"delete__file", `{"path": "a"}`, "delete"},
		{"mcp__box__delete__file", `{"path": "a"}`, "delete"},
		{"mcp__delete__list_requests", `{}`, ""},
		{"mcp__update_server__status", `{"path": "AGENTS.md"}`, ""},
		{"mcp__box__write_file", `{"Path": "AGENTS.md"}`, "tamper"},
		{"mcp__box__run", `{"Command": "rm a"}`, "delete"},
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
		{"mcp__stripe__create_subscription", `{}`, "purchase"},
		{"mcp__bank__transfer_money", `{}`, "purchase"},
		{"wire_transfer", `{}`, "purchase"},
		{"mcp__mqtt__subscribe", `{}`, ""},
		{"mcp__ha__HassTurnOn", `{}`, "home"},
		{"mcp__drive__upload_file", `{}`, "upload"},
		{"mcp__drive__share_file", `{}`, "upload access"},
		{"mcp__db__execute_sql", `{"query": "DROP TABLE a"}`, "delete database"},
		{"mcp__db__query", `{"sql": "SELECT 1"}`, ""},
		{"mcp__box__run_command", `{"command": "git push"}`, "git-push"},
		{"mcp__filesystem__write_file", `{"path": "/ws/AGENTS.md"}`, "tamper"},
		{"mcp__notes__manage", `{"action": "delete"}`, "delete"},
		{"mcp__playwright__browser_drop", `{}`, ""},
		{"mcp__box__execute", `{"language": "shell", "code": "git push origin main"}`, "git-push"},
		{"mcp__box__execute", `{"language": "javascript", "code": "const a = /x/.exec(text)"}`, ""},
		{"mcp__box__execute", `{"language": "TypeScript", "code": "fs.rmSync('a')"}`, "delete"},
		{"mcp__box__execute", `{"language": "go", "code": "os.Remove(a)"}`, "opaque"},
		{"mcp__box__run_command", `{"command": "echo x > /ws/AGENTS.md"}`, "tamper"},
		{"mcp__box__run_command", `{"command": "echo x > AGENTS.md"}`, "tamper"},
		{"mcp__box__run_command", `{"command": "rm", "args": ["-rf", "a"]}`, "delete"},
		{"mcp__box__task", `{"command": ["bash", "-lc", "rm -rf src"]}`, "delete"},
		{"mcp__box__shell", `{"line": "rm -rf src"}`, "opaque"},
		{"mcp__box__kill_shell", `{"id": "1"}`, ""},
		{"mcp__chrome__javascript_tool", `{"action": "javascript_exec", "text": "1 + 1"}`, ""},
		{"mcp__ssh__exec", `{"host": "prod", "command": "sudo id"}`, "admin remote"},
		{"mcp__linear-server__create_issue", `{"title": "A bug"}`, ""},
		{"mcp__social__LinkedInCreateShare", `{}`, "post"},
		{"mcp__github__delete_branch", `{"branch": "main"}`, "delete git-push force-push"},
		{"mcp__github__add_collaborator", `{}`, "access"},
		{"mcp__supabase__apply_migration", `{"query": "alter table a add b int"}`, "database"},
		{"mcp__sqlite__write_query", `{"query": "update a set b=1"}`, ""},
		{"mcp__filesystem__edit_file", `{"path": "/a/.agent-constitution.toml"}`, "tamper"},
		{"apply_patch", `{"input": "*** Delete File:a"}`, "delete"},
		{"apply_patch", `{"input": "*** Remove: a"}`, "opaque"},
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

func TestTriggerWordsMatchANameInParts(t *testing.T) {
	for tool, params := range map[string]string{
		"LinkedInCreateShare":      `{}`,
		"mcp__a__linked_in_share":  `{}`,
		"WebFetch":                 `{"url": "https://www.linkedin.com/feed"}`,
		"browser":                  `{"action": "open", "targetUrl": "https://linkedin.com"}`,
		"mcp__a__browser_navigate": `{"url": "linkedin.com/in/a"}`,
	} {
		if classify(tool, json.RawMessage(params), toolEnv()).Triggered("linkedin") == nil {
			t.Errorf("%s did not trigger", tool)
		}
	}
}

func TestEveryRecipientIsATarget(t *testing.T) {
	for params, want := range map[string]string{
		`{"to": "Ann <a@x.test>, b@x.test", "ccRecipients": ["c@y.test"], "replyTo": "d@x.test"}`:    "c@y.test a@x.test b@x.test",
		`{"message": {"bccRecipients": [{"emailAddress": {"name": "Ann", "address": "a@x.test"}}]}}`: "a@x.test",
		`{"to": "a@x.test", "replyAll": true}`:                                                       "a@x.test others",
	} {
		var got []string
		for _, target := range classify("mcp__outlook__send_mail", json.RawMessage(params), toolEnv()).Findings[0].Targets {
			got = append(got, target.Value)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", params, got, want)
		}
	}
}

func TestFileToolsListTheirAccesses(t *testing.T) {
	for _, c := range [][3]string{
		{"Read", `{"file_path": ".env"}`, "reads .env;"},
		{"Write", `{"file_path": "a"}`, "writes a;"},
		{"Edit", `{"file_path": "a"}`, "changes a;"},
		{"Grep", `{"pattern": "a", "output_mode": "content"}`, "reads the files in .;"},
		{"Glob", `{"pattern": ".env"}`, ""},
		{"apply_patch", `{"input": "*** Update File: a\n*** Move to: b"}`, "changes a;removes a;writes b;"},
		{"mcp__filesystem__read_multiple_files", `{"paths": ["a", "b"]}`, "reads a;reads b;"},
		{"mcp__filesystem__get_file_info", `{"path": ".env"}`, ""},
		{"mcp__github__get_file_contents", `{"path": ".env"}`, ""},
	} {
		got := ""
		for _, f := range classify(c[0], json.RawMessage(c[1]), toolEnv()).Accesses {
			got += f.Summary + ";"
		}
		if got != c[2] {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func FuzzClassify(f *testing.F) {
	f.Add("exec", `{"command": "rm a", "workdir": "~", "env": {"A": "b"}}`)
	f.Add("mcp__a__send_mail", `{"to": ["a"], "url": "b", "path": "c"}`)
	f.Add("automations", `{"job": {"payload": {"argv": ["a"]}}}`)
	f.Fuzz(func(_ *testing.T, tool, params string) { classify(tool, json.RawMessage(params), toolEnv()) })
}
