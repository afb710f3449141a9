package openclaw

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// Describe implements host.Host.
func (Host) Describe(_ host.Event, call *toolcall.Call) {
	p := call.Params
	call.Delegates = slices.Contains([]string{"sessions_spawn", "sessions_send", "subagents", "automations", "cron"},
		call.Tool)
	call.Reaches = slices.Contains([]string{BrowserTool, "computer", "nodes"}, call.Tool)
	switch call.Tool {
	case "tool_call":
		call.Wraps()
	case "exec", "bash":
		call.Runs(shell(p))
	case "read", "view_image", "pdf":
		call.Reads(p.Paths()...)
	case "write":
		call.Creates(p.Paths()...)
	case "edit":
		call.Writes(p.Paths()...)
	case "apply_patch":
		call.Patches(strings.Join(p.Texts("input", "patch"), "\n"))
	case "web_fetch":
		call.Fetches(p.Text("url"))
	case "web_search", "x_search":
		call.Sends(p.Text("query"))
	case "sessions_send", "sessions_spawn", "ask_user":
		// These stay within the host, whatever their names suggest.
	case codeModeExec, "tool_search_code", "tool_search", "tool_describe", "code_execution":
		// Their code has no reach but the tools it calls, and each of those is reported.
	case "process", "terminal", "file_write", "file_fetch", "dir_fetch", "message", "conversations_send",
		"conversations_turn", BrowserTool, "automations", "cron", "plugins", "gateway", "nodes":
		call.Does(func(t effect.Tool) { describeOwn(t, call.Tool, p) })
	default:
		call.Named(call.Tool)
	}
}

func shell(p toolcall.Params) toolcall.Shell {
	s := toolcall.Shell{
		Key: "command", DirKey: "workdir", EnvKey: "env",
		Inert: []string{"description", "title", "timeout", "timeoutSeconds", "yieldMs", "background", "pty"},
	}
	if node := p.Text("node"); node != "" || p.Text("host") == "node" {
		s.Place = cmp.Or(node, "a paired device")
	}
	return s
}

// WithVariable implements host.Exporter.
func (Host) WithVariable(event host.Event, name, value string) (json.RawMessage, error) {
	if event.Tool != "exec" {
		return nil, nil
	}
	var params map[string]any
	if json.Unmarshal(event.Params, &params) != nil || params == nil {
		return nil, errors.New("the tool's parameters are not an object")
	}
	env, ok := params["env"].(map[string]any)
	if !ok {
		env = map[string]any{}
	}
	env[name], params["env"] = value, env
	return json.Marshal(params)
}

// describeOwn describes the tools that no other host has.
func describeOwn(t effect.Tool, tool string, p toolcall.Params) {
	action := p.Text("action")
	switch tool {
	case "process", "terminal":
		t.Types(typedText(p))
	case "file_write":
		t.Add(effect.Upload, "writes "+p.Text("path")+" on "+cmp.Or(p.Text("node"), "a paired device"))
		t.Writes(p.Text("path")) // the device may be this machine
	case "file_fetch":
		t.Reads(p.Text("path"))
	case "dir_fetch":
		t.Searches(p.Text("path"))
	case "message":
		describeMessage(t, p)
	case "conversations_send", "conversations_turn":
		toolcall.Addresses(t, effect.Message, p.Texts("conversationRef"))
		t.Sends(p.Text("message"))
	case BrowserTool:
		describeBrowser(t, p)
	case "automations", "cron":
		describeJob(t, p)
	case "plugins":
		if slices.Contains([]string{"disable", "uninstall", "remove", "install"}, action) {
			for _, text := range p.All() {
				t.Runs("openclaw plugins disable -- "+toolcall.Quote(text), "")
			}
		}
	case "gateway":
		describeGateway(t, p)
	case "nodes":
		if command := p.Texts("command"); action == "run" || p.Text("invokeCommand") == "system.run" {
			t.Runs(cmp.Or(strings.Join(command, " "), "$command"), cmp.Or(p.Text("node"), "a paired device"))
		} else if p.Text("invokeCommand") == "sms.send" {
			toolcall.Addresses(t, effect.Message, nil)
		}
	}
}

// typedText joins what a call sends to a running program.
func typedText(p toolcall.Params) string {
	var b strings.Builder
	for _, text := range p.Texts("command", "data", "text", "literal", "keys") {
		switch text {
		case "Enter", "Return", "C-m", "C-j":
			text = "\n"
		case "Space":
			text = " "
		}
		b.WriteString(strings.ReplaceAll(text, "\r", "\n"))
	}
	return b.String()
}

func describeMessage(t effect.Tool, p toolcall.Params) {
	words := toolcall.NameWords(cmp.Or(p.Text("action"), "send"))
	recipients := p.Texts("target", "targets", "to", "channelId", "chatId")
	switch {
	case toolcall.HasAny(words, "delete", "unsend"):
		t.Add(effect.Delete, "deletes from a conversation")
	case !toolcall.HasAny(words, strings.Fields("send broadcast reply poll edit sticker upload create react")...) ||
		toolcall.HasAny(words, "search"):
	case p["dryRun"] == true:
	default:
		// With no target it answers in the current conversation, like any reply.
		if len(recipients) > 0 || toolcall.HasAny(words, "broadcast") {
			toolcall.Addresses(t, effect.Message, recipients)
		}
		for _, file := range p.Texts("media", "path", "filePath") {
			if t.Reads(file); len(recipients) > 0 && !strings.HasPrefix(file, "http") {
				t.Uploads(file, p.Text("channel"))
			}
		}
		t.Sends(strings.Join(p.Texts("message", "caption", "text"), "\n"))
	}
}

func describeBrowser(t effect.Tool, p toolcall.Params) {
	for _, url := range p.Texts("url", "targetUrl") {
		t.Requests("GET", url)
	}
	if p.Text("action") == "upload" {
		for _, file := range p.Texts("paths") {
			t.Uploads(file, "")
		}
	}
	for _, part := range []toolcall.Params{p, p.Object("request")} {
		t.Sends(strings.Join(part.Texts("text", "fields", "values", "promptText", "fn", "actions"), "\n"))
	}
}

// describeJob finds the commands in a scheduled job. The tools of a scheduled
// turn are reported when it runs, but a command runs with no hook.
func describeJob(t effect.Tool, p toolcall.Params) {
	for _, job := range []toolcall.Params{p, p.Object("job"), p.Object("patch")} {
		for _, part := range []toolcall.Params{job.Object("payload"), job.Object("schedule")} {
			argv := part.Texts("argv")
			if command, ok := part["command"].(string); ok {
				t.Runs(command, "")
			} else {
				argv = append(argv, part.Texts("command")...)
			}
			for i := range argv {
				argv[i] = toolcall.Quote(argv[i])
			}
			t.Runs(strings.Join(argv, " "), "")
		}
	}
}

func describeGateway(t effect.Tool, p toolcall.Params) {
	switch p.Text("action") {
	case "config.apply":
		t.Runs("openclaw config set", "")
	case "config.set", "config.unset":
		t.Runs("openclaw config set -- "+toolcall.Quote(cmp.Or(p.Text("path"), "plugins")), "")
	case "config.patch":
		// The patch is JSON5, in which a key can be spelled with escapes.
		if raw, ok := p["raw"].(string); !ok || strings.Contains(raw, "plugins") || strings.Contains(raw, `\u`) ||
			strings.Contains(raw, "$include") {
			t.Runs("openclaw config set plugins", "")
		}
	}
}
