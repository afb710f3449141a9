package shell

// springTraps walks the handlers after a statement that changes what they would
// act on, since the shell can end or be signalled at any point.
func (w *walker) springTraps(before Scope, result outcome) {
	after := result.ok
	if after == nil || len(w.traps) == 0 {
		return
	}
	changed := after.Dir != before.Dir
	for b := after.vars; b.length() > before.vars.length() && w.spend(1); b = b.older {
		changed = changed || !b.expired && w.traps.Has("*$"+b.name+"*|*${"+b.name+"*")
	}
	if changed {
		w.runTraps(*after)
	}
}

func (w *walker) runTraps(s Scope) {
	traps := w.traps
	w.traps = nil
	for _, trap := range traps {
		w.source(s, trap, Stream{})
	}
	w.traps = traps
}
