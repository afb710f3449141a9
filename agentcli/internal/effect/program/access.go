package program

import (
	"slices"
	"strconv"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A writer is a program that changes the files it is given.
type writer struct {
	programs, when string
	// files is "operands", or the flags whose values are the files.
	files string
	// parents is set when naming a folder changes what is in it.
	parents bool
}

var writers = []writer{
	{"chmod chown chgrp chattr chflags setfacl xattr rename prename mmv mount", "", "operands", true},
	{"gzip gunzip bzip2 xz lzma compress", "!-c|--stdout|-k|--keep|-l|-t", "operands", false},
	{"tee touch sponge ed ex vi vim nvim nano pico emacs patch dos2unix unix2dos sd fallocate", "", "operands", false},
	{"sed perl ruby yq awk tomlq clang-format", "-i|-i*|-pi*|-ni*|--in-place|--inplace", "operands", false},
	{"prettier biome gofmt shfmt markdownlint eslint", "-w|--write|--fix", "operands", false},
	{"sort shuf openssl gpg iconv pandoc go gcc cc clang rustc git", "", "-o --output -out", false},
	{"tar bsdtar", "-x|--extract", "-C --directory", false},
	{"tar bsdtar", "x*", "-C --directory", false},
	{"tar bsdtar", "-c|--create", "-f --file", false},
	{"unzip", "", "-d", false},
}

// fileAccess checks the files that a program names against the protected ones,
// and notes whether its output is made of local files.
func (c *call) fileAccess() {
	if c.printsSetup() {
		c.Out.Text = word.Setup()
	}
	c.Out.Composed = c.Out.Composed || c.Is(composers)
	if c.Is(namesOnly) {
		return
	}
	l := argv.ReadLine(c.Args)
	files := l.Operands
	if c.Is(scriptFirst) && !l.HasFlag("-f|--file|--files") {
		files = files.From(1)
	}
	c.readAll(l, files)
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
	for _, w := range writers {
		if c.Is(w.programs) && l.Fits(w.when) {
			c.writeAll(w, files)
		}
	}
}

func (c *call) readAll(l argv.Line, files word.List) {
	if c.Env().Secrets == "" {
		return
	}
	recursive := c.Is("tar bsdtar zip 7z 7za rsync scp rclone") ||
		c.Is("grep egrep fgrep") && l.HasFlag("-r|-R|--recursive") && !l.HasFlag("-l|-L|--include")
	if c.Is("grep egrep fgrep rg") && len(files) == 0 && (recursive || c.Name == "rg") {
		files = word.ListOf(".")
	}
	for _, file := range files {
		if recursive {
			c.ReadsTree(file)
		} else {
			c.Reads(file)
		}
	}
	c.readFlagValues(l.Flags)
	// tar -C DIR names its files from there.
	if dir := l.Value("-C --directory"); !dir.Empty() && recursive {
		for _, file := range files {
			c.Reads(dir.Under(file))
		}
	}
}

// readFlagValues checks for the secrets file as a flag's value, as in --env-file.
func (c *call) readFlagValues(flags argv.Flags) {
	for _, f := range flags {
		if f.Value.Base() == word.Of(c.Env().Secrets).Base() {
			c.Reads(f.Value)
		}
	}
}

func (c *call) writeAll(w writer, files word.List) {
	if w.files != "operands" {
		files = argv.Parse(c.Args, w.files).Values(w.files)
	}
	for _, file := range files {
		if w.parents {
			c.Alters(file)
		} else {
			c.Writes(file)
		}
	}
}
