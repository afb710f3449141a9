// Package makefile reads a Makefile just enough to give the shell text that a
// goal would run. Every branch of a conditional counts, and nothing is taken to be up to date.
package makefile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// maxNesting bounds includes, and variables that name other variables.
const maxNesting = 16

// A File is a Makefile with what it includes.
type File struct {
	variables map[string]string
	// overridden holds the variables that the command line sets.
	overridden map[string]bool
	rules      []*rule
	read       func(name string) string
	spend      func(steps int) bool
}

type rule struct {
	targets, needs string
	recipe         []string
}

// Parse reads a Makefile. read returns an included file's text, or "", and
// spend accounts for work and reports whether it may go on.
func Parse(text string, read func(name string) string, spend func(steps int) bool) *File {
	f := &File{
		variables: map[string]string{
			"MAKE": "make", "RM": "rm -f", "CC": "cc", "CXX": "c++", "AR": "ar", "CURDIR": "$$PWD",
		},
		overridden: map[string]bool{},
		read:       read,
		spend:      spend,
	}
	f.parse(text, 0)
	return f
}

// Override leaves a variable to the shell, which has the command line's value of it.
func (f *File) Override(name string) { f.overridden[name] = true }

func (f *File) parse(text string, depth int) {
	text = strings.NewReplacer("\\\r\n", " ", "\\\n", " ", "\r\n", "\n").Replace(strings.TrimPrefix(text, "\ufeff"))
	var current *rule
	defining := ""
	for line := range strings.SplitSeq(text, "\n") {
		code, _, _ := strings.Cut(line, "#")
		first, rest, _ := strings.Cut(strings.TrimSpace(code), " ")
		switch {
		case !f.spend(1):
			return
		case first == "endef":
			defining = ""
		case defining != "":
			f.variables[defining] += strings.TrimLeft(line, "\t @-+") + "\n"
		case strings.HasPrefix(line, "\t") && current != nil:
			current.recipe = append(current.recipe, line)
		case first == "" || word.Among(first, "ifeq ifneq ifdef ifndef else endif"):
		case first == "define":
			defining = strings.Trim(rest, " :=")
		case word.Among(first, "include -include sinclude") && depth < maxNesting:
			for name := range strings.FieldsSeq(f.expand(rest, nil, 0)) {
				f.parse(f.read(name), depth+1)
			}
		default:
			current = f.statement(code)
		}
	}
}

// statement reads an assignment or the head of a rule, and returns any rule.
func (f *File) statement(line string) *rule {
	name, value, assigns := strings.Cut(line, "=")
	if bare := strings.TrimRight(name, ":?+!"); assigns && !strings.Contains(bare, ":") {
		names := strings.Fields(bare) // It may follow export or override.
		if len(names) > 0 {
			f.assign(names[len(names)-1], name[len(bare):], strings.TrimSpace(value))
		}
		return nil
	}
	targets, rest, isRule := strings.Cut(line, ":")
	needs, command, _ := strings.Cut(strings.TrimPrefix(rest, ":"), ";")
	if !isRule || strings.Contains(needs, "=") {
		return nil
	}
	r := &rule{targets: f.expand(targets, nil, 0), needs: needs, recipe: []string{command}}
	f.rules = append(f.rules, r)
	return r
}

func (f *File) assign(name, operator, value string) {
	old, defined := f.variables[name]
	switch {
	case operator == "+":
		value = old + " " + value
	case operator == "?" && defined:
		value = old
	case operator == "!":
		value = "$(shell " + value + ")"
	}
	f.variables[name] = strings.NewReplacer("$("+name+")", old, "${"+name+"}", old).Replace(value)
}

// Default returns the goal of a make that names none.
func (f *File) Default() string {
	for _, r := range f.rules {
		for target := range strings.FieldsSeq(r.targets) {
			if target[0] != '.' && !strings.Contains(target, "%") {
				return cmp.Or(f.variables[".DEFAULT_GOAL"], target)
			}
		}
	}
	return ""
}

// Commands returns the shell text of a goal's recipe, after those of what it needs.
func (f *File) Commands(goal string) []string { return f.commands(goal, map[string]bool{}) }

func (f *File) commands(goal string, made map[string]bool) []string {
	if made[goal] || !f.spend(1+len(f.rules)/8) {
		return nil
	}
	made[goal] = true
	var before, own []string
	for _, r := range f.rules {
		stem, ok := r.makes(goal)
		if !ok {
			continue
		}
		needs := strings.Fields(f.expand(r.needs, nil, 0))
		if stem == "" { // What a pattern needs could go on for ever.
			for _, need := range needs {
				before = append(before, f.commands(need, made)...)
			}
		}
		automatic := map[string]string{"@": goal, "*": stem, "^": strings.Join(needs, " "), "<": append(needs, "")[0]}
		for _, line := range r.recipe {
			own = append(own, strings.TrimLeft(f.expand(line, automatic, 0), "\t @-+"))
		}
	}
	return slices.DeleteFunc(append(before, own...), func(command string) bool { return command == "" })
}

// makes reports whether the rule is for a goal, and what a "%" stands for in it.
func (r *rule) makes(goal string) (stem string, ok bool) {
	for target := range strings.FieldsSeq(r.targets) {
		prefix, suffix, isPattern := strings.Cut(target, "%")
		if target == goal {
			return "", true
		}
		rest, starts := strings.CutPrefix(goal, prefix)
		stem, ends := strings.CutSuffix(rest, suffix)
		if isPattern && target != "%" && starts && ends && stem != "" {
			return stem, true
		}
	}
	return "", false
}
