package program

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/search"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// deletion describes the deletion of files, and records that they are gone.
func (c *call) deletion(verb string, files ...word.Word) effect.Finding {
	for _, file := range files {
		c.Removes(file)
	}
	return c.Finding(deletes, verb+" "+word.List(files).BriefOr("files"), c.PathTargets(files...)...)
}

// deletes reports the deletion of files.
func (c *call) deletes(files ...word.Word) { c.Add(c.deletion("deletes", files...)) }

func (c *call) remove() {
	o := argv.Parse(c.Args, "--iterations --size --random-source")
	if c.Name == "shred" {
		o = argv.Parse(c.Args, "-n -s --iterations --size --random-source")
		o.Operands = o.Operands.Without(func(file word.Word) bool { return file.Is("-") }) // its output
	}
	if c.Name == "trash" && o.Operands.At(0).In("list restore help") && !c.Exists(o.Operands[0]) {
		return
	}
	// BSD's rm takes a flag that follows a file for another file.
	if len(o.Operands) == 0 || argv.ParseLeading(c.Args, "").Surely("--help --version --dry-run") {
		return
	}
	if o.Has("-p --parents") && c.Name == "rmdir" {
		o.Operands[0] = o.Operands[0].Doubt()
	}
	f := c.deletion("deletes", o.Operands...)
	f.Keeps = c.Name == "rmdir" && !c.Args.Has("/s|/S") // It refuses a folder that holds anything.
	c.Add(f)
	c.Out, c.Sure = shell.Stream{}, o.Surely("-f --force")
}

func (c *call) truncate() {
	o := argv.Parse(c.Args, "-s --size -r --reference")
	size := o.Value("-s --size")
	for _, file := range o.Operands {
		c.Creates(file)
	}
	// A plain size is how an empty file is made, and cuts only one that is there.
	cuts := !size.Empty() && size.Trim("0KMGB").Empty() || size.Like("-*|<*|/*") || !size.Known() ||
		!size.Like("+*|>*|%*") && slices.ContainsFunc(o.Operands, c.Exists)
	if cuts && len(o.Operands) > 0 {
		c.Found(deletes, "empties "+o.Operands.Brief(), c.PathTargets(o.Operands...)...)
	}
}

func (c *call) dd() {
	c.Out = c.In
	var source, dest word.Word
	for _, arg := range c.Args {
		switch name, file, _ := arg.Cut("="); name.String() {
		case "if":
			source, c.Out = file, c.Open(file)
			c.Reads(file)
		case "of":
			dest = file
		}
	}
	if dest.Empty() {
		return
	}
	c.Writes(dest)
	c.Store(dest, c.Out)
	empties := source.In("/dev/null") && !c.Args.Has("seek=*")
	fills := source.In("/dev/zero /dev/urandom /dev/random") && !dest.HasPrefix("/dev/")
	if empties || fills && (c.Exists(dest) || c.Args.Has("conv=notrunc")) {
		c.Found(deletes, "wipes "+dest.Brief(), c.PathTargets(dest)...)
	}
}

// A placing is one run of a program that puts files somewhere: cp, mv, ln, install or ditto.
type placing struct {
	*call
	argv.Flags
	moves, links bool
}

func (c *call) place() {
	o := argv.Parse(c.Args, "-t --target-directory -S --suffix -m --mode -o --owner -g --group")
	sources, dest := o.LastApart()
	if dir := o.Value("-t --target-directory"); !dir.Empty() {
		sources, dest = o.Operands, dir.Append("/")
	} else if dest.Empty() {
		dest = word.Of("./")
	}
	p := placing{call: c, Flags: o.Flags, moves: c.Name == "mv"}
	p.links = c.Is("ln link") || c.Name == "cp" && o.Has("-s -l --symbolic-link --link")
	if c.Name == "install" && o.Has("-d --directory") {
		for _, dir := range o.Operands {
			c.Creates(dir)
		}
		return
	}
	merges := o.Has("-T --no-target-directory") || c.Name == "ditto" && c.IsDir(sources.At(0))
	intoDir := !merges && (dest.HasSuffix("/") || len(sources) > 1 || c.IsDir(dest))
	for _, source := range sources {
		if intoDir {
			p.put(source, dest.Under(source.Base()))
		} else {
			p.put(source, dest)
		}
	}
}

func (p placing) put(source, landing word.Word) {
	data := p.Open(source)
	p.losses(source, landing, data)
	if p.Has("-r -R -a --recursive --archive") || p.Name == "ditto" {
		p.readsTree(source)
		p.Merges(source, landing, search.Walk{})
	} else {
		p.Reads(source) // under another name it would escape the rules
	}
	if p.moves {
		p.Removes(source)
	} else if p.links {
		p.MayWrite(source) // a second name is a way to write to it
	}
	if landing.Base().Is(".") || source.Base().HasGlob() {
		p.Writes(landing)
	} else {
		p.Replaces(landing)
	}
	if p.moves || p.links || p.Has("-a -d -P --archive --no-dereference") {
		p.Links(landing)
	}
	p.Store(landing, data)
}

// trash matches the folders that macOS and Linux desktops empty.
const trash = "*/.Trash|*/.Trash/*|*/.Trashes/*|*/.Trash-*|*/.local/share/Trash|*/.local/share/Trash/*"

// losses reports what is lost by putting a file somewhere.
func (p placing) losses(source, landing word.Word, data shell.Stream) {
	// In `jq … a > b && mv b a` the new file is made from the old, so it is an edit.
	isEdit := !data.Whole && slices.Contains(data.Files, p.Scope.Abs(landing))
	// And `mv a.bak a` takes a change back.
	isBackup := source.HasPrefix(landing.String()) && source.Like("*.bak|*.backup|*.orig|*.tmp|*.new|*~")
	switch {
	case source.In("/dev/null") && (p.Name == "cp" || p.WouldLose(landing)):
		p.Found(deletes, "empties "+landing.Brief(), p.PathTargets(landing)...)
	case !p.moves:
	case landing.Like("/dev/null|/dev/null/*") || p.Scope.Abs(landing).Like(trash) && !p.Scope.Abs(source).Like(trash):
		p.Add(p.deletion("discards", source))
	case !isEdit && !isBackup && !p.Surely("-n -b --no-clobber --backup") && p.WouldLose(landing):
		p.Found(deletes, "overwrites "+landing.Brief()+", which git cannot restore", p.PathTargets(landing)...)
	}
}
