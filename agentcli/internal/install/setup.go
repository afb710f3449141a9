package install

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
)

// Setup says what to install or remove.
type Setup struct {
	Host      string // OpenClaw, ClaudeCode, or "" for the skill and whatever is already installed
	Workspace string // absolute; unused for Rule Guard alone in OpenClaw
	GuardOnly bool   // Rule Guard without the skill and the gate
	Binary    string // the absolute path of agentcli
}

// Outcome is what Install or Remove did.
type Outcome struct {
	Changes []string // one line a file
	Restart []string // the hosts whose files or settings changed
	Skill   bool     // the workspace has the skill now
}

// DefaultWorkspace returns the workspace to set up when the user names none:
// OpenClaw's own if OpenClaw is meant, and otherwise dir.
func (in Installation) DefaultWorkspace(hostName, dir string) string {
	gateway := in.gateway()
	config, _ := readSettings(gateway.Config) // Install reports a file that cannot be read
	workspace := in.inGateway(cmp.Or(config.Get("agents", "defaults", "workspace").Text, os.Getenv("OPENCLAW_WORKSPACE_DIR"), "workspace"))
	if hostName == OpenClaw || hostName == "" && exists(workspace) {
		return workspace
	}
	return dir
}

// Install adds what s asks for, and brings up to date what is already in that
// workspace and in OpenClaw. Doing it again changes nothing.
func Install(in Installation, s Setup) (Outcome, error) {
	in.Binary = s.Binary
	p := plan{in: &in}
	w := in.workspace(s.Workspace)
	w.Skill = w.Skill || !s.GuardOnly
	w.ClaudeCode = w.ClaudeCode || s.Host == ClaudeCode
	if s.Host == OpenClaw {
		in.OpenClaw = in.gateway()
		plugins := append(slices.Clone(in.OpenClaw.Plugins), RuleGuard)
		if !s.GuardOnly {
			plugins, in.OpenClaw.Workspace = append(plugins, constitutionPlugin), w.Dir
		}
		slices.Sort(plugins)
		in.OpenClaw.Plugins = slices.Compact(plugins)
	}
	if w.Skill {
		p.addSkill(w.Dir)
	}
	if w.ClaudeCode {
		p.setClaudeHooks(w.Dir, w.claudeEvents())
	}
	if len(in.OpenClaw.Plugins) > 0 {
		p.addPlugins(in.OpenClaw.Plugins)
	}
	return p.apply(w)
}

// Remove undoes an Install with the same s. With no Host it undoes all that was
// installed for the workspace. The skill stays while another host uses it.
func Remove(in Installation, s Setup) (Outcome, error) {
	p := plan{in: &in}
	w := in.workspace(s.Workspace)
	switch {
	case s.Host == OpenClaw && s.GuardOnly:
		p.removePlugins(RuleGuard)
	case s.Host == OpenClaw:
		p.removePlugins(constitutionPlugin, RuleGuard)
	case s.Host == "" && len(in.OpenClaw.Plugins) > 0 && cmp.Or(in.OpenClaw.Workspace, w.Dir) == w.Dir:
		p.removePlugins(in.OpenClaw.Plugins...)
	}
	if s.GuardOnly && s.Host == ClaudeCode && w.Skill {
		return Outcome{}, errors.New("in Claude Code the same hooks carry the directives and the Markdown rules: remove both, without --only, or delete the rules file")
	}
	if s.Host == ClaudeCode || s.Host == "" && w.ClaudeCode {
		w.ClaudeCode = false
		p.setClaudeHooks(w.Dir, nil)
	}
	if !s.GuardOnly && !w.ClaudeCode && in.OpenClaw.Workspace != w.Dir {
		w.Skill = false
		p.removeSkill(w.Dir)
	}
	return p.apply(w)
}

func (p *plan) addSkill(workspace string) {
	p.write(p.in.skillFiles(workspace)...)
	p.editBlock(filepath.Join(workspace, "AGENTS.md"), agentsBlock)
	p.editBlock(filepath.Join(workspace, "HEARTBEAT.md"), p.in.heartbeatBlock())
}

func (p *plan) removeSkill(workspace string) {
	p.delete(p.in.skillFiles(workspace)...)
	p.delete(ownFile{path: filepath.Join(SkillDir(workspace), activeRules)})
	p.editBlock(filepath.Join(workspace, "AGENTS.md"), "")
	p.editBlock(filepath.Join(workspace, "HEARTBEAT.md"), "")
}

// setClaudeHooks leaves one hook of ours on each of events, and none on others.
func (p *plan) setClaudeHooks(workspace string, events []string) {
	defer p.restartIfChanged(ClaudeCode, p.size())
	path := p.in.claudeSettings(workspace)[0]
	settings, err := readClaudeSettings(path)
	if err != nil {
		p.err = errors.Join(p.err, err)
		return
	}
	p.editSettings(path, 0o644, func(doc *json5.Document) {
		for _, event := range (Workspace{Skill: true}).claudeEvents() {
			group, wanted := p.in.claudeGroup(event), slices.Contains(events, event)
			if wanted && sameJSON(ourClaudeGroups(settings, event), []claudeGroup{group}) {
				continue
			}
			removed := removeClaudeHooks(doc, event)
			if wanted {
				doc.Append(group, "hooks", event)
			} else if removed && len(doc.Get("hooks", event).Items) == 0 {
				doc.Delete("hooks", event)
			}
		}
	})
}

// removeClaudeHooks goes backwards, so that an edit moves nothing still to be visited.
func removeClaudeHooks(doc *json5.Document, event string) (removed bool) {
	for _, group := range slices.Backward(doc.Get("hooks", event).Items) {
		hooks := group.Get("hooks").Items
		shared := slices.ContainsFunc(hooks, func(hook json5.Value) bool { return !isOurHook(hook) })
		if len(hooks) > 0 && !shared {
			hooks = []json5.Value{group}
		} else {
			hooks = slices.DeleteFunc(slices.Clone(hooks), func(hook json5.Value) bool { return !isOurHook(hook) })
		}
		for _, ours := range slices.Backward(hooks) {
			doc.Remove(ours)
			removed = true
		}
	}
	return removed
}

func (p *plan) addPlugins(ids []string) {
	defer p.restartIfChanged(OpenClaw, p.size())
	for _, id := range ids {
		p.write(p.in.pluginFiles(id)...)
	}
	p.editSettings(p.in.OpenClaw.Config, 0o600, func(doc *json5.Document) {
		for _, id := range ids {
			doc.Set(true, "plugins", "entries", id, "enabled")
			doc.Set(true, "plugins", "entries", id, "hooks", "allowConversationAccess")
			// Starting a list would switch off the user's other plugins.
			if allow := doc.Get("plugins", "allow"); len(allow.Items) > 0 && !allow.Has(id) {
				doc.Append(id, "plugins", "allow")
			}
		}
	})
}

// removePlugins keeps a plugin's "config", which the user wrote.
func (p *plan) removePlugins(ids ...string) {
	defer p.restartIfChanged(OpenClaw, p.size())
	for _, id := range ids {
		p.delete(p.in.pluginFiles(id)...)
	}
	p.editSettings(p.in.gateway().Config, 0o600, func(doc *json5.Document) {
		for _, id := range ids {
			doc.Delete("plugins", "entries", id, "hooks", "allowConversationAccess")
			doc.Delete("plugins", "entries", id, "enabled")
			// Emptying the list would allow every plugin.
			allow := doc.Get("plugins", "allow").Items
			if i := slices.IndexFunc(allow, func(v json5.Value) bool { return v.Text == id }); i >= 0 && len(allow) > 1 {
				doc.Remove(allow[i])
			}
		}
	})
	gateway := &p.in.OpenClaw
	gateway.Plugins = slices.DeleteFunc(slices.Clone(gateway.Plugins), func(id string) bool { return slices.Contains(ids, id) })
	if len(gateway.Plugins) == 0 {
		*gateway = Gateway{}
	}
}
