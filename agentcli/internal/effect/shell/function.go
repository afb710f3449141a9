package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// definedMark is appended to a function's name to bind it in a scope, which is
// how a definition is known to be in force.
const definedMark = "()"

func (w *walker) define(s Scope, decl *syntax.FuncDecl, in Stream) outcome {
	names := decl.Names
	if decl.Name != nil {
		names = []*syntax.Lit{decl.Name}
	}
	if len(names) == 0 { // zsh runs a function without a name at once
		s.args = w.fields(&s, decl.Args).Prepend("sh")
		return w.stmts(s, []*syntax.Stmt{decl.Body}, in)
	}
	for _, name := range names {
		if !slices.Contains(w.funcs[name.Value], decl.Body) {
			w.funcs[name.Value] = append(w.funcs[name.Value], decl.Body)
		}
		w.set(&s, name.Value+definedMark, word.Of("defined"))
	}
	return certain(s)
}

// function walks a call of a shell function.
func (w *walker) function(s Scope, name string, args word.List, in Stream) outcome {
	inner := s
	inner.args = s.withArgs(args)
	switch w.active[name+definedMark] {
	case 0:
	case 1: // recursion: once more stands for every deeper call
		inner.args, inner.Dir = s.withArgs(word.List{anyArgs()}), AnyDir()
	default:
		return uncertain(s)
	}
	outer := w.frame
	w.frame = frame{}
	w.active[name+definedMark]++
	var end *Scope
	var out Stream
	for _, body := range w.funcs[name] {
		result := w.stmts(inner, []*syntax.Stmt{body}, in)
		end, out = w.either(end, w.end(result)), out.Then(result.out)
	}
	w.active[name+definedMark]--
	end = w.either(end, w.frame.jumped)
	locals := w.frame.locals
	w.frame = outer
	if end == nil {
		return outcome{out: out}
	}
	after := *end
	after.args = s.args
	for _, local := range locals {
		w.set(&after, local, w.get(&s, local))
	}
	return outcome{&after, &after, out}
}

// withArgs returns the scope's $0 followed by new positional parameters.
func (s Scope) withArgs(args word.List) word.List { return append(word.List{s.args.At(0)}, args...) }
