package gate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/conversation"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/disk"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/machine"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/rulefile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// A Place is a folder in a conversation, and the rules files that apply there.
type Place struct {
	g *Gate
	// Conversation is nil if none is named, or no rules are in force.
	Conversation *conversation.Conversation
	// Dir is the folder, and Start the one that the conversation began in, or "".
	Dir, Start string

	finder rulefile.Finder
	links  *machine.Links
}

// At returns the place of a host's event. With no folder named, it is the process's own.
func (g *Gate) At(hostName string, event host.Event) *Place {
	p := g.locate(hostName, event)
	p.remember()
	return p
}

func (g *Gate) locate(hostName string, event host.Event) *Place {
	p := &Place{g: g, Dir: event.Dir, Start: event.Start, links: cmp.Or(g.Links, new(machine.Links))}
	p.Conversation = conversation.Open(g.Home, hostName, event.Session)
	if p.Dir == "" {
		p.Dir, _ = os.Getwd() // Without one, relative paths are unknown.
	}
	if p.Conversation != nil {
		p.Start = cmp.Or(p.Conversation.Start, p.Start, p.Dir)
	}
	p.finder = rulefile.Finder{Home: string(g.Home), Held: p.Conversation.Held, Cache: g.RulesFiles}
	p.finder.Own(g.Home.RulesPath())
	p.above(p.Start)
	p.above(p.Dir)
	return p
}

// above finds the project files for a folder. One behind a link is where the link leads.
func (p *Place) above(dir string) {
	if filepath.IsAbs(dir) && !p.finder.Seen(dir) {
		p.finder.Above(p.links.Resolve(dir))
	}
}

// remember starts the conversation's record, and keeps its rules files. What cannot
// be written only loses an exception, or the copy of a file that may vanish.
func (p *Place) remember() {
	if p.g.Local() && len(p.finder.Files) == 0 {
		p.Conversation = nil
		return
	}
	remotes := func() []string { return p.g.Repositories(p.Start) }
	_ = p.Conversation.Begin(p.Start, remotes, p.g.Now())
	for _, file := range p.finder.Files {
		if file.Err != nil {
			continue
		}
		if changed, _ := p.Conversation.Hold(file.Path, file.Text); changed && p.g.Pairing != nil {
			p.g.Pairing.NoteNews(p.g.Now())
		}
	}
}

// Files returns the rules files that apply.
func (p *Place) Files() []rulefile.File { return p.finder.Files }

// Warnings are about rules files that were passed over.
func (p *Place) Warnings() []error { return p.finder.Warnings }

// Rules returns all the rules in force.
func (p *Place) Rules() rule.Set {
	set, _ := p.rules()
	return set
}

func (p *Place) rules() (set rule.Set, desk bool) {
	set, desk = p.g.policyRules()
	for _, file := range p.finder.Files {
		set.Off, set.Rules = false, append(set.Rules, file.Rules...)
		if file.Err != nil {
			set.Faults = append(set.Faults, file.Fault())
		}
	}
	return set, desk
}

// A Case is one call before the gate.
type Case struct {
	*Place
	Call  toolcall.Examined
	Facts rule.Facts

	host        string
	event       host.Event
	fingerprint string
}

// Examine finds what a call would do, and the rules files that bear on it. The
// event gives its folder and its conversation, if it has one.
func (g *Gate) Examine(hostName string, event host.Event, call *toolcall.Call) *Case {
	c := &Case{Place: g.locate(hostName, event), host: hostName, event: event}
	env := g.env(hostName, event, c.Dir)
	env.Resolve = c.links.Resolve
	c.Call = call.Examine(env)
	c.above(c.Call.Dir)
	for _, f := range slices.Concat(c.Call.Findings, c.Call.Accesses) {
		c.above(f.Dir)
		for _, t := range f.Targets {
			if t.Kind == effect.Path && t.Known {
				c.whereItLies(f, t)
			}
		}
	}
	c.remember()
	self, _ := os.Executable() // Without it, agentcli is known by its name alone.
	c.Facts = rule.Facts{
		Home: string(g.Home), Workspace: g.Workspace, Start: c.Start, Temp: g.Temp,
		Self:        []string{self, g.Installed.Binary},
		Fingerprint: c.Fingerprint, Disk: &disk.Disk{Made: c.Conversation.Made, Links: c.links},
	}
	if c.Conversation != nil {
		c.Facts.Repositories = c.Conversation.Repositories
	}
	return c
}

// whereItLies finds the project files for a target: those of a link as well as of what
// it leads to, and those of each folder that a pattern matches.
func (p *Place) whereItLies(f effect.Finding, t effect.Target) {
	fixed := beforeWildcard(t.Value)
	p.above(fixed)
	p.above(filepath.Dir(filepath.Clean(fixed)))
	filesOfOneFolder := (f.Effect == effect.Read || f.Effect == effect.Write) && f.Search == nil && !f.Gone &&
		filepath.Dir(t.Value) == fixed
	if fixed == t.Value || filesOfOneFolder {
		return
	}
	places, _ := rule.Places(t, &disk.Disk{Links: p.links})
	for _, place := range places {
		dir, _, _ := strings.Cut(place, "/**")
		p.finder.Above(dir)
	}
}

// beforeWildcard returns a path, or the folder that a pattern starts from.
func beforeWildcard(path string) string {
	if i := strings.IndexAny(path, "*?["); i >= 0 {
		return filepath.Dir(path[:i] + "x")
	}
	return path
}

// Verdict judges the call by the rules as the gate has them. It uses no network.
func (c *Case) Verdict() rule.Verdict {
	c.Facts.Now = c.g.Now()
	return rule.Evaluate(c.Rules(), c.Call, c.Facts)
}

// again examines the call afresh, for what may have changed while it waited.
func (c *Case) again() *Case { return c.g.Examine(c.host, c.event, c.Call.Call) }

// noteWrites records the files that a call which goes ahead makes, and those that
// it may fill from elsewhere. Of a call that may yet be refused it records only the second.
func (c *Case) noteWrites(certain bool) {
	if c.Conversation == nil {
		return
	}
	fillsNothing := func(f effect.Finding) bool { return f.Effect != effect.Write || f.Gone }
	writes := slices.DeleteFunc(slices.Clone(c.Call.Accesses), fillsNothing)
	// A host's own editing tool changes one file by the model's text alone.
	edits := c.Call.Command == "" && !c.Call.Reaches && len(writes) == 1
	for _, f := range writes {
		for _, t := range f.Targets {
			path := "/"
			if t.Known {
				path = machine.Resolve(beforeWildcard(t.Value))
			}
			if _, err := os.Lstat(path); f.Fresh && certain && os.IsNotExist(err) {
				c.Conversation.Makes(path)
			} else if !f.Fresh && !edits {
				defer c.Conversation.Overwrites(path) // It counts whatever else the call does.
			}
		}
	}
}
