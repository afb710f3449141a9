package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// This file holds the text that parses as bash, but means more in zsh, which is
// macOS's shell. Where the two differ, both readings count.

// forced finds the files that `>! FILE` writes. To bash that is a file named
// "!", and one more argument.
func forced(stmt *syntax.Stmt) []*syntax.Redirect {
	redirects := slices.Clip(stmt.Redirs)
	for _, r := range stmt.Redirs {
		if file := forcedFile(stmt, r); file != nil {
			redirects = append(redirects, &syntax.Redirect{Op: r.Op, N: r.N, Word: file})
		}
	}
	return redirects
}

func forcedFile(stmt *syntax.Stmt, r *syntax.Redirect) *syntax.Word {
	if r.Word == nil || !strings.Contains(r.Op.String(), ">") {
		return nil
	}
	first, ok := r.Word.Parts[0].(*syntax.Lit)
	if !ok || !strings.HasPrefix(first.Value, "!") {
		return nil
	}
	if r.Word.Lit() != "!" {
		return &syntax.Word{Parts: append([]syntax.WordPart{&syntax.Lit{Value: first.Value[1:]}}, r.Word.Parts[1:]...)}
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok {
		for _, arg := range call.Args {
			if arg.Pos().After(r.Word.Pos()) {
				return arg
			}
		}
	}
	return nil
}

// modified applies what follows an unbraced variable: $dir:h, or $list[2]. It
// returns the parts with that worked in.
func (e *expansion) modified(parts []syntax.WordPart) []syntax.WordPart {
	for i := 0; i+1 < len(parts); i++ {
		p, isParam := parts[i].(*syntax.ParamExp)
		next, isLit := parts[i+1].(*syntax.Lit)
		if !isParam || !isLit || !p.Short || p.Param == nil {
			continue
		}
		if value, rest := e.modify(p.Param.Value, next.Value); rest != next.Value {
			worked := []syntax.WordPart{&syntax.Lit{Value: e.w.standIn(value) + rest}}
			parts = slices.Concat(parts[:i], worked, parts[i+2:])
		}
	}
	return parts
}

func (e *expansion) modify(name, suffix string) (value word.Word, rest string) {
	if !word.Like(suffix, ":*|[*]*") {
		return value, suffix
	}
	values := e.variable(name, "")
	if _, after, _ := strings.Cut(suffix, "]"); suffix[0] == '[' && len(values) > 1 {
		return word.Gap(name), after
	}
	value = values.Join(" ")
	for isModifier(suffix) {
		value, suffix = e.applyModifier(name, value, suffix[1]), suffix[2:]
	}
	return value, suffix
}

// isModifier leaves out a letter that starts a word, as in $image:test, which is written for bash.
func isModifier(s string) bool {
	return len(s) >= 2 && s[0] == ':' && strings.IndexByte("htreaAP", s[1]) >= 0 &&
		(len(s) == 2 || !word.IsNameByte(s[2]))
}

func (e *expansion) applyModifier(name string, value word.Word, letter byte) word.Word {
	text := value.String()
	switch {
	case !value.Plain():
	case letter == 'h' && !value.Contains(".."):
		return word.Of(path.Dir(path.Clean(text)))
	case letter == 't':
		return value.Base()
	case letter == 'r':
		return word.Of(strings.TrimSuffix(text, path.Ext(text)))
	}
	return word.Gap(name)
}

// staysWhole reports whether a variable's value names a file as the one word that zsh takes it for.
func (e *expansion) staysWhole(part syntax.WordPart, value word.Word) bool {
	_, isParam := part.(*syntax.ParamExp)
	c := Call{w: e.w, Scope: *e.s}
	return isParam && !e.joined && value.Known() && value.Contains(" ") && value.Len() < maxPath && c.Exists(value)
}
