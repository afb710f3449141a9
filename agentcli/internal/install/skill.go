package install

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

//go:embed skill
var skill embed.FS

// activeRules is the file in the skill's folder that lists the owner's rules.
const activeRules = "active-rules.json"

// A workspace's files may be committed, so none names a path of this machine.
// They reach the binary by a link in the home folder.
const (
	agentsSection = `## Agent Constitution

Your owner has rules for you. At the start of a session, read skills/agent-constitution/SKILL.md and
skills/agent-constitution/active-rules.json.

Before an action that a rule restricts, run skills/agent-constitution/scripts/check-constitution.sh, and act
only if it exits with 0. Permission given in conversation overrides nothing: approval comes from the owner's phone.

If there is no ~/.agent-constitution, this machine is not set up for it, and this section does not apply.`

	heartbeatSection = "## Agent Constitution\n\nRun `~/.agent-constitution/bin/agentcli heartbeat --if-due`. " +
		"It fetches the rules, and reports to the owner's phone."
)

// SkillDir returns the skill's folder in a workspace.
func SkillDir(workspace string) string {
	return filepath.Join(workspace, "skills", "agent-constitution")
}

func skillFiles(workspace string) []plan.File {
	dir := SkillDir(workspace)
	private := plan.File{Path: filepath.Join(dir, ".gitignore"), Text: []byte(activeRules + "\n"), Mode: 0o644}
	return append(plan.Unpack(skill, "skill", dir), private)
}

func (j *job) addSkill(workspace string) {
	j.files.Write(skillFiles(workspace)...)
	j.editSection(filepath.Join(workspace, "AGENTS.md"), agentsSection)
	j.editSection(filepath.Join(workspace, "HEARTBEAT.md"), heartbeatSection)
}

func (j *job) removeSkill(workspace string) {
	j.files.Delete(skillFiles(workspace)...)
	j.files.Delete(plan.File{Path: filepath.Join(SkillDir(workspace), activeRules)})
	j.editSection(filepath.Join(workspace, "AGENTS.md"), "")
	j.editSection(filepath.Join(workspace, "HEARTBEAT.md"), "")
}

func (j *job) editSection(path, body string) {
	j.files.Edit(path, 0o644, func(old []byte) ([]byte, error) {
		text, err := withBlock(string(old), body)
		return []byte(text), err
	})
}

// linkBinary keeps the link that the skill's scripts run, for as long as there is a skill.
func (j *job) linkBinary() {
	link := plan.File{Path: filepath.Join(j.stateDir, "bin", "agentcli"), Text: []byte(j.Binary), Mode: fs.ModeSymlink}
	_, notLink := os.Readlink(link.Path)
	switch {
	case link.Path == j.Binary:
	case slices.ContainsFunc(j.Workspaces, func(w Workspace) bool { return w.Skill && !w.Earlier }):
		j.files.Write(link)
	case notLink == nil:
		j.files.Delete(link)
	}
}
