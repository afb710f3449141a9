package program

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A finder is one run of find. Its expression is read for the names that a
// file must have to reach each action, which become the action's targets.
type finder struct {
	c     *call
	roots word.List
	args  word.List
	// follows is set when links are followed, so a match can be anywhere.
	follows bool
}

// names holds globs of which a file matches one. Nil is any file.
type names []word.Word

func (c *call) find() {
	f := finder{c: c, args: c.Args}
	for f.args.At(0).Like("-H|-L|-P|-E|-X|-d|-s|-x|-O*|--") {
		f.follows = f.next().In("-H -L") || f.follows
	}
	for len(f.args) > 0 && !f.args[0].IsFlag() && !f.args[0].In("( !") {
		f.roots = append(f.roots, f.next())
	}
	if len(f.roots) == 0 {
		f.roots = word.ListOf(".")
	}
	f.follows = f.follows || f.args.Has("-follow|-files0-from")
	c.words = slices.Clone(f.roots)
	passed := f.alternatives(nil)
	for len(f.args) > 0 && c.Spend(1) {
		f.next() // a stray ")"
		f.alternatives(nil)
		passed = nil
	}
	c.Out = c.Out.Repeated()
	if !c.Args.Has("-exec*|-ok*|-printf|-ls") {
		c.Out.Lists = f.matches(passed)
	}
}

// next takes the next argument, or "".
func (f *finder) next() word.Word {
	arg := f.args.At(0)
	f.args = f.args.From(1)
	return arg
}

// alternatives reads up to a closing parenthesis, given what is known of a
// file that gets this far, and returns what is known of one that passes.
func (f *finder) alternatives(given names) names {
	if !f.c.Enter() {
		f.args = nil
		return nil
	}
	defer f.c.Leave()
	var passed names
	anyFile := false
	for {
		current := given
		for len(f.args) > 0 && !f.args[0].In(") -o -or ,") {
			current = f.term(current)
		}
		passed, anyFile = append(passed, current...), anyFile || current == nil
		if len(f.args) == 0 || f.args[0].In(")") {
			break
		}
		f.next()
	}
	if anyFile || len(passed) > shell.MaxUnrolled {
		return nil
	}
	return passed
}

func (f *finder) term(given names) names {
	negated := false
	for f.args.At(0).In("! -not") {
		negated, f.args = true, f.args[1:]
	}
	test := f.next().TrimSpace()
	passed := given
	switch test.String() {
	case "(":
		passed = f.alternatives(given)
		f.next()
	case "-name":
		passed = names{f.next()}
	case "-path", "-wholename":
		if inner, ok := f.next().CutPrefix("*/"); ok && !inner.TrimSuffix("/*").HasGlob() {
			passed = names{inner}
		}
	case "-printf":
		f.c.Out.Hint = f.next().Unescape().Doubt()
	case "-iname", "-ipath", "-regex", "-iregex", "-lname", "-newer", "-perm":
		f.next()
	case "-fprint", "-fprint0", "-fprintf", "-fls":
		f.c.Writes(f.args.At(0))
	case "-delete":
		f.c.words = append(f.c.words, test)
		f.c.deletes(f.matches(given)...)
	case "-exec", "-ok", "-execdir", "-okdir":
		f.exec(given, test.HasSuffix("dir"))
	}
	if test.HasGap() { // it may be -o
		return nil
	}
	if negated || !test.Known() {
		return given
	}
	return passed
}

func (f *finder) matches(given names) word.List {
	var matches word.List
	for _, root := range f.roots {
		root = root.Under(word.Of("**"))
		if f.follows {
			root = root.Doubt()
		}
		if given == nil {
			matches = append(matches, root)
		}
		for _, name := range given {
			matches = append(matches, root.Under(name))
		}
		if !f.c.Spend(len(given) + 1) {
			return nil
		}
	}
	return matches
}

func (f *finder) exec(given names, inDir bool) {
	var command word.List
	for len(f.args) > 0 {
		arg := f.next()
		if arg.TrimSpace().Is(";") || arg.Is("+") && command.Last().Is("{}") {
			break
		}
		command = append(command, arg)
	}
	s := f.c.Scope
	if inDir {
		s = s.Anywhere()
	}
	for _, match := range f.matches(given) {
		if inDir {
			match = f.c.Scope.Abs(match)
		}
		f.c.Exec(s, f.c.substitute(command, "{}", match))
	}
}
