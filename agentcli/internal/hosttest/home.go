package hosttest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

// Home is a scratch home in which a host's hooks are installed and removed.
type Home struct {
	host.Site

	t         *testing.T
	host      host.Installer
	footprint plan.Footprint
}

// NewHome returns a home with these files in it.
func NewHome(t *testing.T, h host.Installer, files map[string]string) *Home {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	home := &Home{t: t, host: h, Site: host.Site{
		Place: h.Locate(dir, func(string) string { return "" }), Home: dir,
		Binary: "/opt/my tools/agentcli", Args: []string{"hook", h.Name()}, Gate: true, Markdown: true,
	}}
	for name, text := range files {
		home.Write(name, text)
	}
	return home
}

// Write makes a file, in which ~ stands for the home.
func (h *Home) Write(name, text string) {
	h.t.Helper()
	path := filepath.Join(h.Home, name)
	must(h.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(h.t, os.WriteFile(path, []byte(strings.ReplaceAll(text, "~", h.Home)), 0o600))
}

// Files returns every file's text, with ~ for the home.
func (h *Home) Files() map[string]string {
	files := map[string]string{}
	must(h.t, fs.WalkDir(os.DirFS(h.Home), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(h.Home, name))
		files[name] = strings.ReplaceAll(string(text), h.Home, "~")
		return err
	}))
	return files
}

// Plan plans an Install or a Remove.
func (h *Home) Plan(change func(*plan.Plan, host.Site)) *plan.Plan {
	p := plan.New(&h.footprint)
	change(p, h.Site)
	return p
}

// Install installs the hooks, and checks that doing so again would change nothing.
func (h *Home) Install() {
	h.t.Helper()
	_, err := h.Plan(h.host.Install).Apply()
	must(h.t, err)
	if again := h.Plan(h.host.Install); again.Err() != nil || len(again.Changes()) > 0 {
		h.t.Fatalf("a second install would change %+v (%v)", again.Changes(), again.Err())
	}
}

// Remove removes the hooks.
func (h *Home) Remove() {
	h.t.Helper()
	_, err := h.Plan(h.host.Remove).Apply()
	must(h.t, err)
}

// Finds checks that Check reports one problem, which holds want, or none if want is "".
// The project is relative to the home, or "".
func (h *Home) Finds(project, want string) {
	h.t.Helper()
	if project != "" {
		project = filepath.Join(h.Home, project)
	}
	problems := h.host.Check(h.Site, project)
	if want == "" && len(problems) == 0 ||
		len(problems) == 1 && want != "" && strings.Contains(problems[0].What, want) {
		return
	}
	h.t.Errorf("in %q the problems are %q, want %q", project, problems, want)
}

// RoundTrip checks that an install is in order, holds these texts, and is removed without a trace.
func RoundTrip(t *testing.T, h host.Installer, files map[string]string, texts ...string) {
	t.Helper()
	home := NewHome(t, h, files)
	before := home.Files()
	home.Install()
	home.Finds("", "")
	var installed string
	for _, text := range home.Files() {
		installed += text
	}
	for _, text := range texts {
		if !strings.Contains(installed, text) {
			t.Errorf("want %s in:\n%s", text, installed)
		}
	}
	home.Remove()
	if after := home.Files(); !maps.Equal(before, after) {
		t.Errorf("before: %q\nafter:  %q", before, after)
	}
}
