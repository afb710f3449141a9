package harden

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/claudecode"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

type object = map[string]any

// setClaudeCode writes a file of our own, which Claude Code merges with the admin's others.
func setClaudeCode(p *plan.Plan, path string, site *host.Site, sandbox bool) {
	if site == nil {
		p.Delete(plan.File{Path: path})
		return
	}
	p.Fail(checkOtherSettings(filepath.Dir(path)))
	hooks := object{}
	for _, entry := range claudecode.Entries(*site) {
		hooks[entry.Event] = []any{entry.Value}
	}
	settings := object{"hooks": hooks}
	if sandbox {
		settings["sandbox"] = object{
			"enabled": true, "failIfUnavailable": true,
			// Otherwise a sandbox would switch off the prompts that the user has.
			"autoAllowBashIfSandboxed": false,
			"filesystem": object{
				"denyWrite": []string{stateFolder, secretsFolder}, "denyRead": []string{secretsFile},
			},
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	p.Fail(encoder.Encode(settings))
	p.Write(plan.File{Path: path, Text: text.Bytes(), Mode: 0o644})
}

// checkOtherSettings refuses where the admin's own files switch hooks off for everyone.
func checkOtherSettings(dropIns string) (err error) {
	paths := []string{filepath.Join(filepath.Dir(dropIns), "managed-settings.json")}
	entries, _ := os.ReadDir(dropIns) // It may be still to make.
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".json" && !strings.HasPrefix(name, ".") {
			paths = append(paths, filepath.Join(dropIns, name))
		}
	}
	for _, path := range paths {
		if settings, _ := plan.ReadJSON(path); settings.Get("disableAllHooks").Is(true) {
			err = errors.Join(err, fmt.Errorf("%s sets disableAllHooks; take that out", path))
		}
	}
	return err
}

// claudeCodeLacks names what its sandbox needs, without which it would refuse to start.
func claudeCodeLacks() string {
	for _, program := range []string{"bwrap", "socat"} {
		if _, err := exec.LookPath(program); err != nil && runtime.GOOS == "linux" {
			return "it needs " + program + "; install bubblewrap and socat, and run this again"
		}
	}
	return ""
}
