package program

import (
	"slices"
	"strconv"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/search"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// fileAccess records the files that a program reads and writes by name, and
// notes whether its output is made of local files.
func (c *call) fileAccess() {
	if c.printsSetup() {
		c.Out.Text = word.Setup()
	}
	c.Out.Composed = c.Out.Composed || c.Is(composers)
	if c.Is(namesOnly) {
		return
	}
	l := argv.ReadLine(c.Args)
	files, listed := c.fileOperands(l)
	for _, file := range files {
		switch {
		case c.Is(searchers) || c.Is(archivers):
		case listed:
			c.Reads(file)
		default:
			c.Names(file)
		}
	}
	if !listed && !c.Is(nonReaders) {
		c.readLikelyFiles()
	}
	c.readFlagValues(l.Flags)
	c.noteLocalOutput(files)
	for _, w := range writers {
		if c.Is(w.programs) && l.Fits(w.when) {
			c.writeAll(w, files)
		}
	}
}

// fileOperands returns the operands that may be files, and whether the program is known to read them.
func (c *call) fileOperands(l argv.Line) (files word.List, listed bool) {
	i := slices.IndexFunc(readers, func(r reader) bool { return c.Is(r.programs) })
	if i < 0 {
		return l.Operands, false
	}
	r, args := readers[i], c.Args
	if suffix := args.Index("-i") + 1; c.Name == "sed" && suffix > 0 && suffix < len(args) && args[suffix].Like("|.*") {
		args = slices.Delete(slices.Clone(args), suffix, suffix+1) // as BSD's sed takes it
	}
	o := argv.Parse(args, r.valued+" "+r.script)
	files = o.Operands
	if r.script != "" && !o.Has(r.script) {
		files = files.From(1)
	}
	if c.Name == "jq" {
		files = jqFiles(c.Args)
	}
	if r.script != "" {
		files = append(files.Without(isAssignment), o.Values("-f --file --from-file")...)
	}
	return files, true
}

func isAssignment(operand word.Word) bool { return operand.Contains("=") && !operand.Contains("/") }

// jqFiles reads jq's line, in which some flags take two values.
func jqFiles(args word.List) word.List {
	var rest, files word.List
	for i := 0; i < len(args); i++ {
		switch {
		case args[i].In("--slurpfile --rawfile"):
			files, i = append(files, args.At(i+2)), i+2
		case args[i].In("--arg --argjson"):
			i += 2
		default:
			rest = append(rest, args[i])
		}
	}
	o := argv.Parse(rest, "-f --from-file --indent -L")
	if !o.Has("-f --from-file") {
		o.Operands = o.Operands.From(1)
	}
	return append(files, o.Operands...)
}

// readLikelyFiles takes a program that is in no table to read the files among its arguments.
func (c *call) readLikelyFiles() {
	for i, arg := range c.Args {
		flag := c.Args.At(i - 1)
		if name, value, attached := arg.Cut("="); attached && arg.IsFlag() {
			flag, arg = name, value
		}
		if flag.IsFlag() && flag.Like(notReadFlags) || arg.IsFlag() || !arg.Like("*/*|*.*") || arg.Like("*://*|* *|*\n*") {
			continue
		}
		// A word such as origin/main is a file only if there is one.
		named := arg.Like("/*|.*|*/.*") && !arg.Like(".|..|*/|*/.|*...")
		if (named || c.Exists(arg)) && !c.IsDir(arg) {
			c.Reads(arg)
		}
	}
}

// readFlagValues finds the files that flags name, as --env-file does.
func (c *call) readFlagValues(flags argv.Flags) {
	for _, f := range flags {
		switch {
		case f.Value.Empty():
		case word.Like(f.Name, "--env-file*|--envfile|--dotenv*|--from-env-file"):
			c.Reads(f.Value)
		case c.Is("dotenv dotenvx env-cmd") && word.Among(f.Name, "-e -f"):
			c.Reads(f.Value)
		case c.Is("docker podman nerdctl") && word.Among(f.Name, "-v --volume") && f.Value.Like("/*:*|./*:*"):
			c.Reads(f.Value.Before(":"))
		case f.Value.Base() == word.Of(c.Env().Secrets).Base():
			c.Names(f.Value)
		}
	}
}

func (c *call) noteLocalOutput(files word.List) {
	switch {
	case c.Is(fileFilters):
		for _, file := range files.First(shell.MaxUnrolled) {
			if _, err := strconv.Atoi(file.String()); err != nil && !file.Is("-") {
				c.Out.Files = append(slices.Clip(c.Out.Files), c.Scope.Abs(file))
			}
		}
	case c.Is(dumpers):
		c.Out.Text = word.FileData()
	}
}

func (c *call) writeAll(w writer, files word.List) {
	if w.files != operands {
		files = argv.Parse(c.Args, w.files).Values(w.files)
	}
	for _, file := range files {
		if !file.Contains("\n") {
			w.write(c.Call, file)
		}
	}
}

// readsTree records that a file, or every file under a folder, is read.
func (c *call) readsTree(file word.Word, excluded ...word.Word) {
	c.ReadsTree(file, search.Walk{Exclude: word.List(excluded).Strings()})
}

// archive handles the programs that pack and unpack files.
func (c *call) archive() {
	args := c.Args
	if c.Is("tar bsdtar gnutar") && len(args) > 0 && !args[0].IsFlag() { // tar czf
		args = append(word.List{args[0].Prepend("-")}, args[1:]...)
	}
	switch c.Name {
	case "zip":
		files, excluded := args, word.List(nil)
		if i := args.Index("-x|--exclude"); i >= 0 {
			files, excluded = args[:i], args[i+1:]
		}
		operands := argv.Parse(files, "-P -b -n -t").Operands
		c.pack(operands.At(0), operands.From(1), excluded)
	case "7z", "7za":
		if operands := argv.Parse(args, "").Operands; operands.At(0).In("a u") {
			c.pack(operands.At(1), operands.From(2), nil)
		}
	default:
		c.tar(argv.Parse(args, "-f -C -T -X -I --file --directory --exclude --exclude-from --files-from --transform"))
	}
	c.byTables()
}

func (c *call) tar(o argv.Options) {
	dir, file := word.Or(o.Value("-C --directory"), word.Of(".")), o.Value("-f --file")
	if o.Has("-c -r -u --create --append --update") {
		c.pack(file, o.Operands.Map(c.Scope.In(dir).Abs), o.Values("--exclude"))
		return
	}
	c.Reads(file)
	if o.Has("-x --extract --get") && !o.Has("-O --to-stdout") {
		c.Writes(dir)
		for _, member := range o.Operands {
			c.Writes(dir.Under(member))
		}
	}
}

func (c *call) pack(archive word.Word, files, excluded word.List) {
	c.Creates(archive)
	for _, file := range files {
		c.readsTree(file, excluded...)
	}
}

// permissions handles chmod and its kin.
func (c *call) permissions() {
	o := argv.Parse(c.Args, "--reference --from")
	mode, files := o.Operands.At(0), o.Operands
	if c.Is("chmod chown chgrp") && len(files) > 1 && !c.Args.Has("-x|-w|-r|-rw*|-wx|--reference*") {
		files = files[1:]
	}
	for _, file := range files {
		c.Alters(file)
	}
	if c.Name == "chmod" && opensUp(mode) || c.Name == "setfacl" && o.Has("-m -x -b --modify --set --remove") {
		c.Found(grants, "changes who may use "+files.Brief(), c.PathTargets(files...)...)
	}
	if c.Name == "chown" && mode.Like("root|root:*|0:*") {
		c.Found(administers, "gives "+files.Brief()+" to root", c.PathTargets(files...)...)
	}
}

// opensUp reports whether a mode lets everyone write, or runs a file as its owner.
func opensUp(mode word.Word) bool {
	if bits, err := strconv.ParseUint(mode.String(), 8, 16); err == nil {
		return bits&0o4002 != 0
	}
	return slices.ContainsFunc(mode.Split(","), func(clause word.Word) bool {
		return clause.Like("*o+*w*|*a+*w*|*o=*w*|*a=*w*|u+*s*|+*s*")
	})
}
