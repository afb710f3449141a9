package shell

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/search"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file is the one way to say that a call reads or changes a file. Each
// method checks the protected paths, and records the access.

// Reads records that the call reads a file.
func (c *Call) Reads(file word.Word) {
	c.Names(file)
	if root, below, walks := c.Scope.Abs(file).Cut("/**"); walks && !below.HasGap() {
		c.search(word.Or(root, word.Of("/")), search.Walk{Include: []string{"**" + below.String()}})
		return
	}
	c.access(effect.Finding{Effect: effect.Read}, "reads", file)
}

// Names records that the call names a file, or a folder of files, that it may
// read. That counts only for the pairing's secrets.
func (c *Call) Names(file word.Word) { c.checkRead(file, parent) }

// ReadsTree records that the call reads a file, or all that is under a folder.
func (c *Call) ReadsTree(file word.Word, walk search.Walk) {
	c.checkRead(file, ancestor)
	c.Searches(file, walk)
}

// Searches records that the call reads a file, or some of those under a folder.
func (c *Call) Searches(file word.Word, walk search.Walk) {
	abs := c.Scope.Abs(file).Likely()
	if abs.Contains("/**") || !abs.HasGlob() && !c.IsDir(abs) {
		c.Reads(file)
		return
	}
	c.Names(file)
	c.search(file, walk)
}

func (c *Call) search(dir word.Word, walk search.Walk) {
	if abs := c.Scope.Abs(dir); !abs.HasGap() {
		found := walk.Under(abs.String(), &c.w.env)
		c.access(effect.Finding{Effect: effect.Read, Search: found}, "reads the files in", dir)
	}
}

// HasReadOnly reports whether the command has read files so far, and only ones whose lower-case paths are like these.
func (c *Call) HasReadOnly(patterns string) bool {
	found := false
	for _, f := range c.w.report.Accesses {
		if f.Effect != effect.Read {
			continue
		}
		if found = word.Like(strings.ToLower(f.Targets[0].Value), patterns); !found {
			break
		}
	}
	return found
}

// Writes records that the call changes a file in part, or fills it from another.
func (c *Call) Writes(file word.Word) { c.write(effect.Finding{}, "changes", file, within) }

// Creates records that the call fills a file from nothing but its own text or output.
func (c *Call) Creates(file word.Word) { c.write(effect.Finding{Fresh: true}, "writes", file, within) }

// Replaces records that the call puts another file or folder at a path.
func (c *Call) Replaces(file word.Word) { c.write(effect.Finding{}, "writes", file, ancestor) }

// Removes records that the call deletes a file or folder, or moves it away.
func (c *Call) Removes(file word.Word) {
	c.write(effect.Finding{Gone: true}, "removes", file, ancestor)
	c.w.made[c.Scope.fileKey(file)] = false
}

// Alters records that the call changes who may use a file or folder.
func (c *Call) Alters(file word.Word) {
	c.checkChange(file, ancestor)
	c.checkSystem(file)
}

// MayWrite records that the call names a file that it could change. That counts only for protected files.
func (c *Call) MayWrite(file word.Word) { c.checkChange(file, within) }

func (c *Call) write(f effect.Finding, verb string, file word.Word, furthest relation) {
	if file.Known() && file.In("/dev/null /dev/stdout /dev/stderr /dev/tty /dev/fd/1 /dev/fd/2") && !f.Gone {
		return
	}
	if c.isDisk(file) && !f.Gone {
		f.Fresh = false
		c.Found(effect.Delete, "overwrites the disk "+file.Brief(), Targets(effect.Other, file)...)
	}
	c.checkChange(file, furthest)
	c.checkSystem(file)
	f.Effect = effect.Write
	c.access(f, verb, file)
}

func (c *Call) access(f effect.Finding, verb string, file word.Word) {
	isStream := file.Like("-|/dev/*") && !file.Like("/dev/shm/*|*..*") && !c.isDisk(file)
	if !c.Scope.Local() || file.Empty() || isStream || file.Len() > maxPath {
		return
	}
	// A path that is not known escapes the rules for files, so the likeliest one counts as known.
	target := c.pathTarget(file)
	target.Known = !c.Scope.Abs(file).HasGap()
	f.Summary, f.Targets, f.Dir = verb+" "+file.Brief(), []effect.Target{target}, c.Scope.KnownDir()
	c.w.addAccess(f)
}
