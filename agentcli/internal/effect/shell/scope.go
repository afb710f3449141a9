package shell

import (
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A Scope is a shell's state at one point. Copying it is cheap, so that every
// branch of a command can have its own.
type Scope struct {
	// Dir is the working directory.
	Dir word.Word
	// Place names the other machine or the container, or is "" for this one.
	Place word.Word
	// Contained is set when that place is a container or a virtual machine on this one.
	Contained bool

	vars *binding
	// args holds $0 and the positional parameters.
	args word.List
	// switched is the last switch of branch that is sure to have succeeded.
	switched *Switch
	errexit  bool
}

// AnyDir is a working directory that is not known.
func AnyDir() word.Word { return word.Gap("PWD") }

// anyArgs stands for any number of positional parameters.
func anyArgs() word.Word { return word.Gap("@") }

// Elsewhere is the state of a shell on another machine or in a container.
func Elsewhere(place word.Word) Scope { return Scope{Dir: AnyDir(), Place: place} }

// Local reports whether the scope is on this machine.
func (s Scope) Local() bool { return s.Place.Empty() }

// In returns the scope after a change of directory.
func (s Scope) In(dir word.Word) Scope {
	s.Dir = s.Abs(dir)
	return s
}

// Anywhere returns the scope in a directory that is not known, as for a command that runs later.
func (s Scope) Anywhere() Scope { return s.In(AnyDir()) }

// Bare returns the scope without any variables.
func (s Scope) Bare() Scope {
	s.vars = nil
	return s
}

// Abs makes a path absolute, or leaves its start unknown. It keeps "..".
func (s Scope) Abs(path word.Word) word.Word {
	if path.HasPrefix("/") || path.StartsWithGap() {
		return path
	}
	if s.Dir.Len() > maxPath {
		return AnyDir().Under(path)
	}
	dir, text := s.Dir, path.String()
	if path.Doubted() { // which trimming could lose
		dir = dir.Doubt()
	}
	start := 0
	for start+1 < len(text) && text[start:start+2] == "./" || start < len(text) && text[start] == '/' {
		start++
	}
	if rest := text[start:]; rest == "." || rest == "" {
		return dir
	}
	return dir.Under(path.From(start))
}

// KnownDir returns the working directory, or "" if that is not known or not on this machine.
func (s Scope) KnownDir() string {
	if !s.Local() || !s.Dir.Plain() {
		return ""
	}
	return s.Dir.String()
}

// Export sets a variable for the programs that run in this scope.
func (s *Scope) Export(name string, value word.Word) {
	s.bind(binding{name: name, values: word.List{value}, exported: true})
}

// A binding is the newest link of an immutable list of assignments.
type binding struct {
	name     string
	values   word.List
	exported bool
	// child marks the start of a new shell, which sees only what was exported.
	child bool
	// expired marks the end of an assignment that was for one command only.
	expired bool
	older   *binding
	depth   int
}

func (b *binding) length() int {
	if b == nil {
		return 0
	}
	return b.depth
}

func (s *Scope) bind(b binding) {
	b.older, b.depth = s.vars, s.vars.length()+1
	s.vars = &b
}

// lookup returns a variable's binding, or nil if it is unknown.
func (w *walker) lookup(s *Scope, name string) *binding {
	w.spend(s.vars.length() / 64)
	inherited := false
	for b := s.vars; b != nil; b = b.older {
		inherited = inherited || b.child
		if b.name == name {
			if inherited && !b.exported {
				return nil
			}
			return b
		}
	}
	return nil
}

func (w *walker) set(s *Scope, name string, values ...word.Word) {
	old := w.lookup(s, name)
	s.bind(binding{name: name, values: values, exported: old != nil && old.exported})
}

// get returns a variable's value, or a gap.
func (w *walker) get(s *Scope, name string) word.Word {
	if b := w.lookup(s, name); b != nil {
		return b.values.At(0)
	}
	if name == "PWD" {
		return s.Dir
	}
	return word.Gap(name)
}

// either returns what holds whichever of two paths was taken. Nil is a path
// that cannot be taken. Where they differ, a's value is the likelier.
func (w *walker) either(a, b *Scope) *Scope {
	if a == nil {
		return b
	}
	if b == nil || a == b {
		return a
	}
	merged := *a
	if a.Dir != b.Dir && a.Dir.Known() {
		merged.Dir = a.Dir.Doubt()
	}
	if a.switched != b.switched {
		merged.switched = nil
	}
	if !slices.Equal(a.args, b.args) {
		merged.args = word.List{a.args.At(0), anyArgs()}
	}
	merged.errexit = a.errexit && b.errexit

	var changed []string
	x, y := a.vars, b.vars
	for x != y && w.spend(1) {
		if x.length() < y.length() {
			x, y = y, x
		}
		changed, x = append(changed, x.name), x.older
	}
	merged.vars = x
	slices.Sort(changed)
	for _, name := range slices.Compact(changed) {
		if name != "" && !w.stopped() {
			merged.bind(eitherBinding(name, w.lookup(a, name), w.lookup(b, name)))
		}
	}
	return &merged
}

// end returns what holds after a statement, whether or not it succeeded.
func (w *walker) end(o outcome) *Scope { return w.either(o.ok, o.failed) }

func eitherBinding(name string, a, b *binding) binding {
	if a == nil {
		a, b = b, a
	}
	switch {
	case a != nil && b == nil && len(a.values) == 1:
		return binding{name: name, values: word.List{a.values[0].Doubt()}, exported: a.exported}
	case b != nil && slices.Equal(a.values, b.values):
		return binding{name: name, values: a.values, exported: a.exported && b.exported}
	case b != nil && len(a.values) == 1 && len(b.values) == 1 && a.values[0].Likely() == b.values[0].Likely():
		return binding{name: name, values: word.List{a.values[0].Doubt()}}
	}
	return binding{name: name, values: word.List{word.Gap(name)}}
}

// A Switch is an attempt to check out a branch. Like cd, it changes what later
// commands act on only if it succeeds.
type Switch struct{ Dir, Branch word.Word }

// Switches records that the call checks out a branch.
func (c *Call) Switches(to Switch) {
	c.w.switched = &to
	c.Scope.switched = &to
}

// LastSwitch returns the last attempt, or nil, and whether it is sure to have succeeded.
func (c *Call) LastSwitch() (last *Switch, sure bool) {
	return c.w.switched, c.w.switched == c.Scope.switched
}
