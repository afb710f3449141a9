package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// param expands $name and ${…}.
func (e *expansion) param(p *syntax.ParamExp) word.List {
	index := ""
	if written, ok := p.Index.(*syntax.Word); ok {
		index = written.Lit()
	}
	computed := p.Excl || p.Length || p.Slice != nil || p.Flags != nil || len(p.Modifiers) > 0
	if p.Param == nil || computed || p.Index != nil && index == "" {
		e.w.nested(e.s, p)
		return word.List{word.Unknown()}
	}
	name := p.Param.Value
	values := e.variable(name, index)
	switch {
	case p.Repl != nil:
		return word.List{e.replacement(name, values, p.Repl)}
	case p.Exp != nil:
		return e.operator(name, values, p.Exp)
	}
	return values
}

func (e *expansion) variable(name, index string) word.List {
	args := e.s.args
	switch name {
	case "@":
		return args.From(1)
	case "*":
		return word.List{args.From(1).Join(" ")}
	case "$", "!", "?", "#", "RANDOM", "BASHPID", "PPID", "UID":
		return word.ListOf(word.AnyName)
	case "BASH_SOURCE":
		return word.List{args.At(0)}
	}
	if n, err := strconv.Atoi(name); err == nil {
		if slices.Contains(args.First(min(n, len(args))+1), anyArgs()) {
			return word.List{word.Gap(name)}
		}
		return word.List{args.At(n)}
	}
	b := e.w.lookup(e.s, name)
	switch {
	case b == nil || index == "" && len(b.values) < 2:
		return word.List{e.w.get(e.s, name)}
	case index == "@", index == "": // For a bare name bash takes the first element, and zsh all.
		return b.values
	case index == "*":
		return word.List{b.values.Join(" ")}
	case index == "0":
		return word.List{b.values.At(0)}
	}
	return word.List{word.Gap(name)} // bash and zsh count differently
}

// replacement applies ${name/old/with}.
func (e *expansion) replacement(name string, values word.List, repl *syntax.Replace) word.Word {
	old, with, value := e.w.text(e.s, repl.Orig), e.w.text(e.s, repl.With), values.At(0)
	literal := old.Plain() && !old.Empty() && !old.Like("#*|%*")
	if len(values) != 1 || !value.Plain() || !literal || with.Len()*value.Len() > effect.MaxCommand {
		return word.Gap(name)
	}
	before, after, found := value.Cut(old.String())
	if repl.All || !found {
		return value.Replace(old.String(), with)
	}
	return word.Concat(before, with, after)
}

// operator applies ${name:-operand} and its kin.
func (e *expansion) operator(name string, values word.List, exp *syntax.Expansion) word.List {
	operand, value := e.w.text(e.s, exp.Word), values.Join(" ")
	switch exp.Op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return values
	case syntax.DefaultUnsetOrNull, syntax.DefaultUnset:
		return e.orDefault(name, values, operand, exp.Op == syntax.DefaultUnsetOrNull)
	case syntax.AssignUnsetOrNull, syntax.AssignUnset:
		values = e.orDefault(name, values, operand, exp.Op == syntax.AssignUnsetOrNull)
		e.w.set(e.s, name, values...)
		return values
	case syntax.AlternateUnsetOrNull, syntax.AlternateUnset:
		if value.Is("") && exp.Op == syntax.AlternateUnsetOrNull {
			return word.ListOf("")
		}
		if value.Empty() || !value.Known() {
			operand = operand.Doubt()
		}
		return word.List{operand}
	case syntax.RemSmallSuffix, syntax.RemLargeSuffix, syntax.RemSmallPrefix, syntax.RemLargePrefix:
		const maxTrimmed = 512
		short := value.Len()+operand.Len() < maxTrimmed
		if len(values) == 1 && value.Plain() && operand.Known() && short && e.w.spend(value.Len()/8) {
			return word.ListOf(trim(value.String(), operand.String(), exp.Op))
		}
	}
	return word.List{word.Gap(name)}
}

func (e *expansion) orDefault(name string, values word.List, fallback word.Word, forEmpty bool) word.List {
	value := values.Join(" ")
	unset := value == word.Gap(name) && e.w.lookup(e.s, name) == nil
	switch {
	case value.Is("") && !forEmpty:
		return word.List{fallback.Doubt()}
	case value.Is("") || unset && name == "TMPDIR":
		return word.List{fallback}
	case unset && e.w.scripts > 0 && !fallback.Empty():
		// A script's PYTHON=${PYTHON:-python3} is a setting, not a disguise.
		return word.List{fallback.Doubt()}
	}
	return values
}

// trim removes a prefix or suffix that matches pattern.
func trim(value, pattern string, op syntax.ParExpOperator) string {
	// A glob's "*" stops at a slash, and this one does not.
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	for n := range len(value) + 1 {
		if op == syntax.RemLargeSuffix || op == syntax.RemLargePrefix {
			n = len(value) - n
		}
		cut, rest := value[:n], value[n:]
		if op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix {
			rest, cut = value[:len(value)-n], value[len(value)-n:]
		}
		if word.Glob(flat(pattern), flat(cut)) {
			return rest
		}
	}
	return value
}
