package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// maxLine is the longest line of a transcript that is read. Longer ones hold pictures.
const maxLine = 16 << 20

// A format is how one host writes its transcripts.
type format struct {
	host string
	// folder is where they lie below the host's own.
	folder string
	// marks are texts of which a line that matters has at least one.
	marks []string
	// read returns the tool calls on a line, and notes the folder in t. It returns
	// nothing for another host's line.
	read func(t *transcript, line []byte) []host.Event
}

func formats() []format {
	return []format{
		{"claude-code", "projects", []string{`"tool_use"`}, readClaudeCode},
		{"codex", "sessions", []string{
			`"function_call"`, `"custom_tool_call"`, `"session_meta"`, `"turn_context"`, `"item_completed"`,
		}, readCodex},
		{"gemini", "tmp", []string{`"toolCalls"`}, readGemini},
		{"copilot", "session-state", []string{`"tool.execution_start"`, `"session.start"`}, readCopilot},
	}
}

// A transcript is what is known of one file so far.
type transcript struct {
	path string
	// dir is the folder that its calls are made in, or "".
	dir string
	// branch is the one that was checked out there, or "".
	branch string
	// codeMode says that Codex's calls are now made from a script.
	codeMode bool
}

// Find returns the transcripts in the hosts' usual places.
func Find(home string, getenv func(string) string) (paths []string) {
	for _, f := range formats() {
		h, _ := all.Lookup(f.host)
		if installer, ok := h.(host.Installer); ok {
			paths = append(paths, Below(filepath.Join(installer.Locate(home, getenv).Dir, f.folder))...)
		}
	}
	return paths
}

// Below returns the transcripts in a folder, at any depth.
func Below(dir string) (paths []string) {
	// A host that is not there has none.
	_ = filepath.WalkDir(dir+"/", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && (strings.HasSuffix(path, ".jsonl") || isDocument(path)) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// scan gives each tool call in a transcript to found, and counts the lines that are damaged or too long.
func (t *transcript) scan(r io.Reader, found func(hostName string, event host.Event)) (skipped int, err error) {
	candidates, lines := formats(), plainfile.NewLines(r, maxLine)
	for lines.Next() {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if lines.TooLong() || len(line) > 0 && (line[0] != '{' || !json.Valid(line)) {
			skipped++
			continue
		}
		for _, f := range candidates {
			if !slices.ContainsFunc(f.marks, func(mark string) bool { return bytes.Contains(line, []byte(mark)) }) {
				continue
			}
			events := f.read(t, line)
			for _, event := range events {
				event.Dir, event.Start = cmp.Or(event.Dir, t.dir), t.dir
				found(f.host, event)
			}
			if len(events) > 0 {
				candidates = []format{f}
				break
			}
		}
	}
	return skipped, lines.Err()
}

func readClaudeCode(t *transcript, line []byte) (events []host.Event) {
	var entry struct {
		Type, Cwd, GitBranch string
		Message              struct {
			Content []struct {
				Type, ID, Name string
				Input          json.RawMessage
			}
		}
	}
	_ = json.Unmarshal(line, &entry) // Other entries have other shapes.
	if t.branch = entry.GitBranch; t.branch == "HEAD" {
		t.branch = ""
	}
	for _, block := range entry.Message.Content {
		if block.Type == "tool_use" {
			events = append(events, host.Event{Tool: block.Name, Params: block.Input, Dir: entry.Cwd, CallID: block.ID})
		}
	}
	return events
}

// readCodex gives each call the name and the parameters that Codex's hook would.
func readCodex(t *transcript, line []byte) []host.Event {
	var entry struct {
		Type    string
		Payload struct {
			Type, Name, Namespace, Arguments, Input, Cwd string
			CallID                                       string `json:"call_id"`
			Item                                         struct {
				Type, ID, Cwd, Server, Tool string
				Command                     any
				Arguments                   json.RawMessage
			}
		}
	}
	_ = json.Unmarshal(line, &entry) // Other entries have other shapes.
	p := entry.Payload
	event := host.Event{Tool: p.Name, Params: json.RawMessage(p.Arguments), CallID: p.CallID}
	switch {
	case entry.Type == "session_meta" || entry.Type == "turn_context":
		t.dir = cmp.Or(p.Cwd, t.dir)
		return nil
	case p.Type == "custom_tool_call" && p.Name == "exec":
		t.codeMode = true // The script's own calls follow, as items.
		return nil
	case p.Type == "custom_tool_call":
		t.codeMode, event.Params = false, command(p.Input)
	case p.Type == "function_call":
		t.codeMode = t.codeMode && p.Name == "wait"
		var args struct {
			Cmd, Command any
			Workdir      string
		}
		_ = json.Unmarshal(event.Params, &args) // Parameters that cannot be read make the call opaque.
		if slices.Contains([]string{"exec_command", "shell", "shell_command"}, p.Name) {
			event.Tool, event.Params = "Bash", command(shellText(args.Cmd)+shellText(args.Command))
			if args.Workdir != "" {
				event.Dir = host.From(t.dir, args.Workdir)
			}
		} else if p.Namespace != "" && strings.HasPrefix(p.Namespace, "mcp__") {
			event.Tool = strings.TrimSuffix(p.Namespace, "__") + "__" + p.Name
		}
	case t.codeMode && p.Item.Type == "CommandExecution":
		event = host.Event{Tool: "Bash", Params: command(shellText(p.Item.Command)), CallID: p.Item.ID}
		event.Dir = strings.TrimPrefix(p.Item.Cwd, "file://")
	case t.codeMode && p.Item.Type == "McpToolCall":
		name := "mcp__" + p.Item.Server + "__" + p.Item.Tool
		event = host.Event{Tool: name, Params: p.Item.Arguments, CallID: p.Item.ID}
	default:
		return nil
	}
	return []host.Event{event}
}

func command(text string) json.RawMessage {
	params, _ := json.Marshal(map[string]string{"command": text}) // It holds only text.
	return params
}

// shellText returns a command that was given as text, or as a list of words.
func shellText(value any) string {
	words, isList := value.([]any)
	if !isList {
		text, _ := value.(string)
		return text
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = toolcall.Quote(fmt.Sprint(word))
	}
	return strings.Join(quoted, " ")
}

func readGemini(t *transcript, line []byte) (events []host.Event) {
	var entry struct {
		ToolCalls []struct {
			ID, Name string
			Args     json.RawMessage
		}
	}
	_ = json.Unmarshal(line, &entry) // Other entries have other shapes.
	// A transcript names no folder. The project's is in a file above it.
	if project, _, ok := strings.Cut(t.path, "/chats/"); t.dir == "" && ok {
		root, _ := plainfile.Read(project+"/.project_root", 1)
		t.dir = strings.TrimSpace(string(root))
	}
	for _, call := range entry.ToolCalls {
		name, served := strings.CutPrefix(call.Name, "mcp_")
		if server, tool, ok := strings.Cut(name, "_"); ok && served {
			call.Name = "mcp__" + server + "__" + tool
		}
		events = append(events, host.Event{Tool: call.Name, Params: call.Args, CallID: call.ID})
	}
	return events
}

func readCopilot(t *transcript, line []byte) []host.Event {
	var entry struct {
		Type string
		Data struct {
			ToolCallID, ToolName string
			Arguments            json.RawMessage
			Context              struct{ Cwd string }
		}
	}
	_ = json.Unmarshal(line, &entry) // Other entries have other shapes.
	if entry.Type == "session.start" {
		t.dir = entry.Data.Context.Cwd
	}
	if entry.Type != "tool.execution_start" {
		return nil
	}
	var patch string
	if json.Unmarshal(entry.Data.Arguments, &patch) == nil {
		entry.Data.Arguments = command(patch)
	}
	return []host.Event{{Tool: entry.Data.ToolName, Params: entry.Data.Arguments, CallID: entry.Data.ToolCallID}}
}
