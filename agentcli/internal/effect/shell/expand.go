package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// An expansion turns one word of the tree into fields. Unlike the shell's own,
// it leaves gaps for what it cannot know, and leaves globs as they are.
type expansion struct {
	w *walker
	s *Scope
	// joined turns off field splitting, as in an assignment.
	joined bool

	fields word.List
	field  word.Builder
	// started is set once the field exists, even if it is empty.
	started bool
}

// fields expands a command's words.
func (w *walker) fields(s *Scope, words []*syntax.Word) word.List {
	var fields word.List
	for _, written := range words {
		braced := *written // SplitBraces rewrites it
		syntax.SplitBraces(&braced)
		for _, parts := range w.braces(braced.Parts) {
			e := expansion{w: w, s: s}
			e.parts(parts)
			e.endField()
			if !w.spend(1 + len(e.fields)/4) {
				return nil
			}
			fields = append(fields, e.fields...)
		}
	}
	return fields
}

// text expands a word of the tree without splitting it.
func (w *walker) text(s *Scope, written *syntax.Word) word.Word {
	if written == nil || !w.enter() {
		return word.Word{}
	}
	defer w.leave()
	e := expansion{w: w, s: s, joined: true}
	e.parts(written.Parts)
	return e.field.Word()
}

// braces expands {a,b}. A sequence cannot leave its folder, so one name stands for it.
func (w *walker) braces(parts []syntax.WordPart) [][]syntax.WordPart {
	i := slices.IndexFunc(parts, func(p syntax.WordPart) bool { _, ok := p.(*syntax.BraceExp); return ok })
	if i < 0 {
		return [][]syntax.WordPart{parts}
	}
	if !w.enter() {
		return nil
	}
	defer w.leave()
	brace := parts[i].(*syntax.BraceExp)
	choices := brace.Elems
	if brace.Sequence {
		choices = []*syntax.Word{{Parts: []syntax.WordPart{&syntax.Lit{Value: "*"}}}}
	}
	var all [][]syntax.WordPart
	for _, choice := range choices {
		if !w.spend(len(parts)) {
			return nil
		}
		all = append(all, w.braces(slices.Concat(parts[:i], choice.Parts, parts[i+1:]))...)
	}
	return all
}

func (e *expansion) add(text word.Word) {
	if e.field.Len()+text.Len() > effect.MaxCommand {
		e.w.spendText(effect.MaxCommand + 1)
	}
	if e.w.spendText(text.Len()) {
		e.field.Add(text)
		e.started = true
	}
}

func (e *expansion) endField() {
	if e.joined {
		e.add(word.Of(" "))
		return
	}
	if e.started {
		e.fields = append(e.fields, e.field.Word())
	}
	e.field, e.started = word.Builder{}, false
}

// split adds the result of an expansion outside quotes.
func (e *expansion) split(value word.Word) {
	if e.joined {
		e.add(value)
		return
	}
	separators := " \t\n"
	if ifs := e.w.get(e.s, "IFS"); ifs.Known() {
		separators = ifs.String()
	}
	if value.Doubted() { // doubt about a value is doubt about each of its fields
		value = value.Doubt()
	}
	for start := 0; start < value.Len() && !e.w.stopped(); {
		length := strings.IndexAny(value.String()[start:], separators)
		if length < 0 {
			e.add(value.From(start))
			return
		}
		if length > 0 {
			e.add(value.Slice(start, start+length))
		}
		e.endField()
		start += length + 1
	}
}

func (e *expansion) parts(parts []syntax.WordPart) {
	for i, part := range e.modified(parts) {
		switch part := part.(type) {
		case *syntax.Lit:
			value := part.Value
			if i == 0 {
				value = e.tilde(value)
			}
			e.add(e.w.literal(stripBackslashes(value, "")))
		case *syntax.SglQuoted:
			if part.Dollar {
				e.add(e.w.literal(part.Value).Unescape())
			} else {
				e.add(e.w.literal(part.Value))
			}
		case *syntax.DblQuoted:
			e.quoted(part.Parts, "$`\\\"")
		case *syntax.ExtGlob:
			e.add(word.Of("*").Doubt())
		default:
			value := e.dynamic(part).Join(" ")
			e.split(value)
			if len(parts) == 1 && e.staysWhole(part, value) {
				e.endField()
				e.add(value)
			}
		}
	}
}

// tilde adds the home directory that starts a word, or the value of an option
// such as of=~/x, and returns the rest.
func (e *expansion) tilde(lit string) string {
	if name, rest, ok := strings.Cut(lit, "=~"); ok && syntax.ValidName(name) {
		e.add(word.Of(name + "="))
		lit = "~" + rest
	}
	if !strings.HasPrefix(lit, "~") {
		return lit
	}
	user, _, _ := strings.Cut(lit, "/")
	switch home := e.w.get(e.s, "HOME"); user {
	case "~":
		e.add(home)
	case "~" + home.Base().String():
		e.add(home.Doubt())
	default:
		e.add(word.Gap("HOME"))
	}
	return lit[len(user):]
}

func (e *expansion) quoted(parts []syntax.WordPart, escapable string) {
	if len(parts) == 0 {
		e.add(word.Word{})
	}
	for _, part := range e.modified(parts) {
		if lit, ok := part.(*syntax.Lit); ok {
			e.add(e.w.literal(stripBackslashes(lit.Value, escapable)))
			continue
		}
		for i, value := range e.dynamic(part) {
			if i > 0 {
				e.endField()
			}
			e.add(value)
		}
	}
}

// stripBackslashes removes those that escape one of escapable, or anything if that is "".
func stripBackslashes(s, escapable string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (escapable == "" || strings.IndexByte(escapable, s[i+1]) >= 0) {
			i++
		}
		b.WriteByte(s[i])
	}
	return b.String()
}

func (e *expansion) dynamic(part syntax.WordPart) word.List {
	switch part := part.(type) {
	case *syntax.ParamExp:
		return e.param(part)
	case *syntax.CmdSubst:
		return word.List{e.substitution(part)}
	case *syntax.ProcSubst:
		return word.List{e.process(part)}
	case *syntax.ArithmExp:
		e.w.nested(e.s, part)
		return word.ListOf(word.AnyName)
	}
	e.w.nested(e.s, part)
	return word.List{word.Unknown()}
}

// substitution expands $(…).
func (e *expansion) substitution(part *syntax.CmdSubst) word.Word {
	inner := *e.s
	inner.errexit = false
	out := e.w.stmts(inner, part.Stmts, e.w.keys).out
	if out.Local() && out.Text.HasGap() {
		return word.FileData()
	}
	return out.Text.TrimRight("\n")
}

// process expands <(…) and >(…) to the name of a file.
func (e *expansion) process(part *syntax.ProcSubst) word.Word {
	var in Stream
	if part.Op == syntax.CmdOut {
		in.Text = word.Unknown()
	}
	out := e.w.stmts(*e.s, part.Stmts, in).out
	file := word.Of("/dev/fd/" + strconv.Itoa(63+len(e.w.written)))
	e.w.written[e.s.fileKey(file)] = out
	return file
}
