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
		case c.Name == "diff" && l.HasFlag("-r|--recursive") && !l.HasFlag("-q|--brief"):
			c.readsTree(file, l.Values("-x --exclude")...)
		case listed:
			c.Reads(file)
		case file.Like("*.*|*/*") && !file.HasSuffix("...") || file.HasGlob(): // not a subcommand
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

func isReader(name string) bool {
	for _, r := range readers {
		if word.Among(name, r.programs) {
			return name != "sed" && name != "awk" // These may edit.
		}
	}
	return false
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
		isPath := !arg.IsFlag() && arg.Like("*/*|*.*") && !arg.Like("*://*|* *|*\n*")
		if !isPath || flag.IsFlag() && flag.Like(notReadFlags) {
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
		args := c.Args
		if c.Is(unbundled) {
			args = args.Without(func(arg word.Word) bool {
				return arg.IsFlag() && !arg.In(w.files) && !arg.Like("-o=*|-o*.*|-o*/*")
			})
		}
		files = argv.Parse(args, w.files).Values(w.files)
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
