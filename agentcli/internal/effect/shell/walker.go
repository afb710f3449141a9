// Package shell is the interpreter. It walks a real syntax tree of a command,
// every branch of it, and follows variables, directories, pipes and files. It
// runs nothing, and knows no program: it hands each [Call] to its [Programs].
package shell

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// Programs knows what programs do. It is an interface because it calls back
// into the interpreter, as for `sudo sh -c …`.
type Programs interface {
	// Run examines one run of a program.
	Run(*Call)
	// Knows reports whether the program of this name is described.
	Knows(name string) bool
}

// A walker gathers the findings of one tool call.
type walker struct {
	budget
	env      effect.Env
	programs Programs
	report   effect.Report
	seen     map[string]bool
	digest   hash.Hash
	// passes, if it is not nil, says which findings are kept.
	passes func(effect.Finding) bool
	// keys is the input of the host's shell.
	keys Stream

	// funcs holds every definition met, since any may be the one in force.
	funcs   map[string][]*syntax.Stmt
	aliases map[string]word.Word
	// active counts the functions, aliases and scripts being walked.
	active map[string]int
	frame  frame
	// traps holds the current shell's handlers, and scripts how many local
	// scripts deep it is.
	traps   word.List
	scripts int
	// standIns holds the uncertain parts of the text that was parsed.
	standIns word.List

	// written holds the files that the command itself writes, made its new
	// folders, and linked the paths that it links or moves something to.
	written map[string]Stream
	made    map[string]bool
	linked  word.List
	// switched is the last switch of branch that it tries, in any shell.
	switched *Switch

	guarded []guarded
	// resolved holds the names of the paths met so far.
	resolved map[string][]string
	// sourcedUnread is set once a file that could not be read may have set any variable.
	sourcedUnread bool
}

// Examine returns the report of what describe does with a fresh call, which is
// in the state that env describes.
func Examine(env effect.Env, programs Programs, describe func(*Call)) effect.Report {
	w := &walker{
		env:      env,
		programs: programs,
		seen:     map[string]bool{},
		funcs:    map[string][]*syntax.Stmt{},
		aliases:  map[string]word.Word{},
		active:   map[string]int{},
		written:  map[string]Stream{},
		made:     map[string]bool{},
		resolved: map[string][]string{},
	}
	describe(&Call{w: w, Scope: firstScope(env)})
	if w.stopped() {
		w.report.Findings = append(w.report.Findings, effect.Finding{Effect: effect.Opaque, Summary: w.exceeded})
	}
	if w.digest != nil {
		w.report.Scripts = hex.EncodeToString(w.digest.Sum(nil))
	}
	return w.report
}

func firstScope(env effect.Env) Scope {
	s := Scope{Dir: word.Of(env.Dir), args: word.List{word.Of("sh"), anyArgs()}}
	if !strings.HasPrefix(env.Dir, "/") {
		s.Dir = AnyDir()
	}
	if env.Home != "" {
		s.Export("HOME", word.Of(env.Home))
	}
	for _, name := range slices.Sorted(maps.Keys(env.Vars)) {
		s.Export(name, word.Of(env.Vars[name]))
	}
	return s
}

func (w *walker) add(f effect.Finding) {
	if w.isNew(f) {
		w.report.Findings = append(w.report.Findings, f)
		w.spend(findingCost)
	}
}

func (w *walker) addAccess(f effect.Finding) {
	if w.isNew(f) {
		w.report.Accesses = append(w.report.Accesses, f)
		w.spend(1)
	}
}

func (w *walker) isNew(f effect.Finding) bool {
	if w.stopped() || w.passes != nil && !w.passes(f) {
		return false
	}
	key := fmt.Sprint(f)
	seen := w.seen[key]
	w.seen[key] = true
	return !seen
}

// record adds a file that decided the findings to the report's digest.
func (w *walker) record(name, text string) {
	if w.digest == nil {
		w.digest = sha256.New()
	}
	fmt.Fprintf(w.digest, "%q %d\n%s", name, len(text), text)
}

// shell walks text as a shell of its own, and returns its output.
func (w *walker) shell(s Scope, text word.Word, in Stream) Stream {
	traps, frame := w.traps, w.frame
	w.traps = nil
	result := w.source(s, text, in)
	if end := w.end(result); end != nil {
		w.runTraps(*end)
	}
	w.traps, w.frame = traps, frame
	return result.out
}

// source walks text in the current shell.
func (w *walker) source(s Scope, text word.Word, in Stream) outcome {
	if !w.spendText(text.Len()) {
		return uncertain(s)
	}
	// The host's shell is often zsh. A shell runs the lines before a syntax
	// error, so those are walked even when neither dialect fits.
	stmts, ok := w.parse(text, syntax.LangBash)
	if ok {
		return w.stmts(s, stmts, in)
	}
	if zsh, ok := w.parse(text, syntax.LangZsh); ok {
		return w.stmts(s, zsh, in)
	}
	result := w.stmts(s, stmts, in)
	w.add(effect.Finding{Effect: effect.Opaque, Summary: "cannot be read as a shell command"})
	return result
}
