package shell

import (
	"path"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file holds the files as the command sees them: those on the disk, with
// what its own earlier steps did to them.

// fileKey names a file in the walker's records of what the command does.
func (s Scope) fileKey(file word.Word) string {
	return s.Place.String() + ":" + path.Clean(s.Abs(file).String())
}

// disks matches the block devices that hold file systems.
const disks = "/dev/sd*|/dev/hd*|/dev/vd*|/dev/xvd*|/dev/nvme*|/dev/mmcblk*|/dev/disk*|/dev/rdisk*|" +
	"/dev/mapper/*|/dev/md*|/dev/dm-*|/dev/nbd*|/dev/rbd*|/dev/mtd*|/dev/dasd*|/dev/ada*|/dev/da0*|/dev/da1*|" +
	"/dev/root|/dev/block/*|/dev/zvol/*|/dev/vg*/*|/dev/*-vg/*"

func (c *Call) isDisk(file word.Word) bool {
	return word.Like(path.Clean(c.Scope.Abs(file).String()), disks)
}

// Store remembers what the command puts in a file, in case it then runs it.
func (c *Call) Store(file word.Word, data Stream) {
	if !file.HasPrefix("/dev/") {
		c.w.written[c.Scope.fileKey(file)] = data
	}
}

// Fills records that the call puts data in a file, in place of all that it held.
func (c *Call) Fills(file word.Word, data Stream) {
	if data.Whole {
		c.Writes(file)
	} else {
		c.Creates(file)
	}
	if data.Text.Known() && data.Text.TrimSpace().Empty() {
		c.Empties(file)
	}
	c.Store(file, data)
}

// Empties reports a deletion if a file that the call leaves empty holds something that git cannot restore.
func (c *Call) Empties(file word.Word) {
	if c.WouldLose(file) {
		c.Found(effect.Delete, "empties "+file.Brief(), c.pathTarget(file))
	}
}

// Appends records that the call adds data to a file.
func (c *Call) Appends(file word.Word, data Stream) {
	before, exists := c.Contents(c.Open(file))
	if exists || data.Whole {
		c.Writes(file)
	} else {
		c.Creates(file)
	}
	c.Store(file, Stream{Text: before}.Then(data))
}

// WouldLose reports whether a file on the disk holds something that git cannot restore.
func (c *Call) WouldLose(file word.Word) bool {
	if _, written := c.Written(file); written || file.HasPrefix("/dev/") || c.isRemoved(file) {
		return false
	}
	in := c.Open(file)
	if text, _ := c.Contents(in); !in.Whole || text.Empty() {
		return false
	}
	return c.Status(file) != effect.Committed
}

// Status says what git holds of a file.
func (c *Call) Status(file word.Word) effect.Status {
	const cost = 2000 // It runs git.
	abs := c.Scope.Abs(file)
	if c.w.env.Status == nil || !abs.Plain() || !c.Scope.Local() || !c.Spend(cost) {
		return effect.Untracked
	}
	return c.w.env.Status(abs.String())
}

func (c *Call) isRemoved(file word.Word) bool {
	made, ok := c.w.made[c.Scope.fileKey(file)]
	return ok && !made
}

// Written returns what the command itself has put in a file.
func (c *Call) Written(file word.Word) (Stream, bool) {
	data, ok := c.w.written[c.Scope.fileKey(file)]
	return data, ok
}

// Open returns a file as a stream.
func (c *Call) Open(file word.Word) Stream {
	if file.In("- /dev/stdin /dev/fd/0") {
		return c.In
	}
	if file.Is("/dev/null") {
		return Stream{}
	}
	if data, ok := c.Written(file); ok {
		if len(data.Files) == 0 && !file.HasPrefix("/dev/fd/") {
			data.Files = word.List{c.Scope.Abs(file)}
		}
		return data
	}
	if !c.Scope.Local() {
		return Stream{Text: word.FileData()}
	}
	return Stream{Text: word.FileData(), Files: word.List{c.Scope.Abs(file)}, Whole: true}
}

// Contents returns a stream's text, reading it if it is a local file, and
// whether that file could be read.
func (c *Call) Contents(in Stream) (word.Word, bool) {
	if !in.Whole {
		return in.Text, true
	}
	file := in.Files[0]
	if c.w.env.ReadFile == nil || file.HasGap() || !c.Spend(FileCost) {
		return word.Word{}, false
	}
	data, err := c.w.env.ReadFile(file.String())
	if err != nil {
		return word.Word{}, false
	}
	c.SpendText(min(len(data), effect.MaxCommand) / 4)
	return word.Of(string(data)), true
}

// Code is Contents for text that decides the findings, so it joins the digest.
func (c *Call) Code(in Stream) (word.Word, bool) {
	text, ok := c.Contents(in)
	c.recordCode(in, text)
	return plainText(text), ok
}

// plainText drops what a shell or an interpreter passes over: a byte order mark, carriage returns and zero bytes.
func plainText(text word.Word) word.Word {
	return text.TrimPrefix("\ufeff").Replace("\x00", word.Word{}).Replace("\r\n", word.Of("\n"))
}

func (c *Call) recordCode(in Stream, text word.Word) {
	if !in.Whole || text.Empty() {
		return
	}
	c.Record(in.Files[0].String(), text.String())
	switch {
	case text.Len() > effect.MaxCommand:
		c.Found(effect.Opaque, "runs "+in.Files[0].Brief()+", which is too long to examine")
	case text.Like("\xff\xfe*|\xfe\xff*"):
		c.Found(effect.Opaque, "runs "+in.Files[0].Brief()+", which is not in UTF-8")
	}
}

// Exists reports whether the disk has a file or folder.
func (c *Call) Exists(file word.Word) bool {
	exists := c.w.env.Exists
	return exists != nil && c.Scope.Local() && c.Spend(FileCost) && exists(c.Scope.Abs(file).String())
}

// IsDir reports whether a folder is known to be there.
func (c *Call) IsDir(dir word.Word) bool {
	dir = c.Scope.Abs(dir)
	if !dir.Known() || !c.Scope.Local() {
		return false
	}
	if made, ok := c.w.made[c.Scope.fileKey(dir)]; ok {
		return made
	}
	return dir.In("/ /tmp") || dir.Is(c.w.env.Dir) || c.Exists(dir.Append("/."))
}

// Makes records that the command makes a folder.
func (c *Call) Makes(dir word.Word) { c.w.made[c.Scope.fileKey(dir)] = true }

// Links records that a path now leads to something from elsewhere.
func (c *Call) Links(file word.Word) { c.w.linked = append(c.w.linked, c.Scope.Abs(file)) }

// PathTargets describes the files that the call acts on.
func (c *Call) PathTargets(files ...word.Word) []effect.Target {
	targets := make([]effect.Target, len(files))
	for i, file := range files {
		targets[i] = c.pathTarget(file)
	}
	return targets
}

func (c *Call) pathTarget(file word.Word) effect.Target {
	abs := c.Scope.Abs(file)
	if !c.Scope.Local() {
		return effect.Target{Kind: effect.Path, Value: c.Scope.Place.String() + ":" + file.String()}
	}
	if abs.StartsWithGap() && abs.HasPrefix(AnyDir().String()) {
		return effect.Target{Kind: effect.Path, Value: file.String()}
	}
	c.Spend(len(c.w.linked) / 4)
	relinked := slices.ContainsFunc(c.w.linked, func(link word.Word) bool { return overlaps(abs, link) })
	return effect.Target{Kind: effect.Path, Value: abs.String(), Known: abs.Known() && !relinked}
}

// overlaps reports whether deleting file could reach what was put at link.
func overlaps(file, link word.Word) bool {
	if !link.Known() || file.Contains("..") {
		return true
	}
	a, b := path.Clean(file.String()), path.Clean(link.String())
	return relate(a, b) != unrelated || relate(b, a) != unrelated
}

// ExpandHome expands a "~/" that no shell has seen.
func (c *Call) ExpandHome(file word.Word) word.Word {
	if rest, ok := file.CutPrefix("~/"); ok {
		return c.Var("HOME").Under(rest)
	}
	return file
}
