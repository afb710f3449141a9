package program

import (
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/search"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

const (
	patternFlags = "-e -f --regexp --file"
	grepValued   = `-A -B -C -m -d -D --after-context --before-context --context --max-count --include --exclude
		--exclude-dir --exclude-from --directories --label`
	ripgrepValued = `-A -B -C -m -g -t -T -j -M -E -r -d -G --after-context --before-context --context --max-count
		--glob --iglob --type --type-not --type-add --threads --max-columns --max-depth --max-filesize --encoding
		--replace --color --colors --sort --sortr --pre --ignore-file --ignore --ignore-dir`
	// namesOnlyFlags show no line of a file.
	namesOnlyFlags = "-l -q -c --files-with-matches --files-without-match --quiet --silent --count --name-only --files"
)

// A grep is one look for text.
type grep struct {
	argv.Flags
	query search.Query
	files word.List
}

func readGrep(args word.List, valued string, syntax search.Syntax) grep {
	o := argv.Parse(args, valued+" "+patternFlags)
	g := grep{Flags: o.Flags, files: o.Operands}
	patterns := o.Values("-e --regexp")
	if !o.Has(patternFlags + " --files") {
		patterns, g.files = o.Operands.First(1), o.Operands.From(1)
	}
	switch {
	case o.Has("-F --fixed-strings"):
		syntax = search.Fixed
	case o.Has("-E -P --extended-regexp --perl-regexp"):
		syntax = search.Extended
	}
	g.query = search.Query{
		Patterns: patterns.Strings(), Syntax: syntax, AnyCase: o.Has("-i -S --ignore-case --smart-case"),
		WholeWords: o.Surely("-w --word-regexp"), Multiline: o.Has("-z -U --multiline"),
	}
	if !patterns.Join("").Known() || o.Has("-v -f --invert-match --file --passthru") {
		g.query = search.Query{} // which every file has
	}
	return g
}

// grep handles grep and its kin.
func (c *call) grep() {
	syntax := search.Basic
	switch c.Name {
	case "egrep":
		syntax = search.Extended
	case "fgrep":
		syntax = search.Fixed
	}
	g := readGrep(c.Args, grepValued, syntax)
	if !g.Has("-r -R --recursive --dereference-recursive") && !g.Value("-d --directories").In("recurse") {
		for _, file := range g.files {
			c.grepsFile(g, file)
		}
		return
	}
	c.greps(g, search.Walk{
		Follows: g.Has("-R --dereference-recursive"),
		Include: g.Values("--include").Strings(),
		Exclude: g.Values("--exclude --exclude-dir").Strings(),
	})
}

// grepsFile reads a file that a search names. One that find supplies counts only if it has a match.
func (c *call) grepsFile(g grep, file word.Word) {
	root, below, walks := c.Scope.Abs(file).Cut("/**")
	switch {
	case !walks:
		c.Reads(file)
	case !g.showsNames():
		c.Names(file)
		c.Searches(root, search.Walk{Include: []string{"**" + below.String()}, Shows: g.query.Shows()})
	}
}

func (g grep) showsNames() bool { return g.Surely(namesOnlyFlags) }

// ripgrep handles the searchers that leave out hidden and ignored files.
func (c *call) ripgrep() {
	g := readGrep(c.Args, ripgrepValued, search.Extended)
	if g.Has("--files --type-list --help --version") || len(g.files) == 0 && !c.In.Text.Empty() && !c.In.Typed {
		return // It lists names, or searches its input.
	}
	unrestricted := len(g.Values("-u --unrestricted"))
	walk := search.Walk{
		SkipsHidden: !g.Has("-. --hidden") && unrestricted < 2 && c.Name != "ack" &&
			(c.Name != "ag" || unrestricted == 0),
		Ignores:   !g.HasLike("--no-ignore*") && unrestricted == 0 && c.Name != "ack",
		Follows:   g.Has("-L --follow"),
		Overrides: true,
	}
	if walk.Ignores {
		walk.IgnoreFiles = []string{".ignore", ".rgignore"}
	}
	walk.Include, walk.Exclude = splitGlobs(g.Values("-g --glob --iglob").Strings())
	if types := g.Values("-t --type"); len(types) > 0 && len(walk.Include) == 0 {
		walk.Include, walk.Overrides = typeGlobs(types), false
	}
	c.greps(g, walk)
}

func splitGlobs(globs []string) (include, exclude []string) {
	for _, glob := range globs {
		if rest, ok := strings.CutPrefix(glob, "!"); ok {
			exclude = append(exclude, rest)
		} else {
			include = append(include, glob)
		}
	}
	return include, exclude
}

// typeGlobs returns the names of the files of ripgrep's commonest types, or nil for any file.
func typeGlobs(types word.List) []string {
	const known = "go:go rust:rs py:py,pyi js:js,jsx,mjs,cjs,vue ts:ts,tsx,mts,cts java:java,jsp,properties md:md,mdx"
	var globs []string
	for _, name := range types {
		_, rest, ok := strings.Cut(" "+known, " "+name.String()+":")
		if !ok {
			return nil
		}
		extensions, _, _ := strings.Cut(rest, " ")
		globs = append(globs, "*.{"+extensions+"}")
	}
	return globs
}

// greps records a search through files and folders.
func (c *call) greps(g grep, walk search.Walk) {
	walk.Shows = g.query.Shows()
	if len(g.files) == 0 {
		g.files = word.ListOf(".")
	}
	anyName := func(glob string) bool { return word.Like(glob, "*env*") || strings.HasSuffix(glob, "*") }
	broad := !walk.SkipsHidden && (len(walk.Include) == 0 || slices.ContainsFunc(walk.Include, anyName))
	for _, file := range g.files {
		switch {
		case g.showsNames():
			c.Names(file)
		case broad:
			c.ReadsTree(file, walk)
		default:
			c.Searches(file, walk)
		}
	}
}

func (t tool) Greps(look effect.Grep) {
	// Hosts differ on whether the pattern is an expression, so it counts as both.
	g := grep{files: word.List{t.path(look.Dir)}}
	if !look.Inverts {
		patterns := []string{look.Pattern, search.Literal(look.Pattern)}
		g.query = search.Query{Patterns: patterns, AnyCase: true, Multiline: true}
	}
	if look.NamesOnly {
		g.Flags = argv.Flags{{Name: "-l"}}
	}
	walk := search.Walk{Ignores: !look.NoIgnore, Overrides: true}
	globs := strings.Fields(look.Include)
	if !strings.Contains(look.Include, "{") {
		globs = strings.Fields(strings.ReplaceAll(look.Include, ",", " "))
	}
	walk.Include, walk.Exclude = splitGlobs(globs)
	t.c.greps(g, walk)
}
