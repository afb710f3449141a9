package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

func assignedName(a *syntax.Assign) string {
	if a.Name == nil {
		return ""
	}
	return a.Name.Value
}

// assignments walks a statement that only sets variables.
func (w *walker) assignments(s Scope, assigns []*syntax.Assign) outcome {
	sure := true
	for _, assign := range assigns {
		w.assign(&s, assign, false)
		sure = sure && w.get(&s, assignedName(assign)).Known()
	}
	if sure {
		return certain(s)
	}
	return uncertain(s)
}

func (w *walker) assign(s *Scope, a *syntax.Assign, export bool) {
	name := assignedName(a)
	values := word.List{w.text(s, a.Value)}
	if a.Array != nil {
		values = nil
		for _, elem := range a.Array.Elems {
			if elem.Value != nil {
				values = append(values, w.fields(s, []*syntax.Word{elem.Value})...)
			}
		}
	}
	old := w.lookup(s, name)
	switch {
	case a.Name == nil: // export "$name=value", or a flag
		if name, value, ok := values.At(0).Cut("="); ok {
			w.set(s, name.String(), value)
		}
		return
	case a.Index != nil:
		w.nested(s, a.Index)
		values = word.List{word.Gap(name)}
	case a.Naked:
		values = word.List{w.get(s, name)}
	case a.Append && a.Array != nil && old != nil:
		values = slices.Concat(old.values, values)
		w.spend(len(values))
	case a.Append && a.Array != nil:
		values = append(word.List{word.Gap(name)}, values...)
	case a.Append:
		values[0] = word.Concat(w.get(s, name), values[0])
		w.spendText(values[0].Len())
	}
	s.bind(binding{name: name, values: values, exported: export || old != nil && old.exported})
}

// declare walks export, local, declare and their kin.
func (w *walker) declare(s Scope, decl *syntax.DeclClause) outcome {
	variant, flags := decl.Variant.Value, ""
	for _, a := range decl.Args {
		if a.Name == nil && a.Value != nil && word.Of(a.Value.Lit()).IsFlag() {
			flags += a.Value.Lit()
			continue
		}
		name := assignedName(a)
		w.assign(&s, a, variant == "export" || strings.Contains(flags, "x"))
		switch {
		case variant == "export" && strings.Contains(flags, "f"):
			s.Export(name+definedMark, w.get(&s, name+definedMark))
		case strings.ContainsAny(flags, "nilu") || variant == "nameref" || variant == "local" && a.Naked:
			w.set(&s, name, word.Gap(name))
		}
		if word.Among(variant, "local declare typeset") && !strings.Contains(flags, "g") {
			w.frame.locals = append(w.frame.locals, name)
		}
	}
	return certain(s)
}
