package bolt

import (
	"iter"
	"slices"
	"strings"
)

// maxRun bounds what one insertion or removal moves.
const maxRun = 256

// entry locates a message. Records are numbered from 1, so record 0 is none.
type entry struct {
	id        string
	record    uint64
	expiresMs int64
}

// entries is a mailbox in id order, cut into runs that are never empty. In one
// slice, each random id would move half of the mailbox.
type entries [][]entry

// search returns where an id is or belongs. There must be a run.
func (m entries) search(id string) (run, i int, found bool) {
	run, _ = slices.BinarySearchFunc(m[:len(m)-1], id, func(r []entry, id string) int {
		return strings.Compare(r[len(r)-1].id, id)
	})
	i, found = slices.BinarySearchFunc(m[run], id, func(e entry, id string) int { return strings.Compare(e.id, id) })
	return run, i, found
}

func (m entries) get(id string) entry {
	if len(m) > 0 {
		if run, i, found := m.search(id); found {
			return m[run][i]
		}
	}
	return entry{id: id}
}

// set adds, replaces or, given record 0, removes an entry. It returns the one displaced.
func (m entries) set(e entry) (entries, entry) {
	old := entry{id: e.id}
	if len(m) == 0 {
		if e.record == 0 {
			return nil, old
		}
		return entries{{e}}, old
	}
	run, i, found := m.search(e.id)
	switch {
	case found && e.record != 0:
		old, m[run][i] = m[run][i], e
	case found:
		old = m[run][i]
		m[run] = slices.Delete(m[run], i, i+1)
	case e.record != 0:
		m[run] = slices.Insert(m[run], i, e)
	}
	switch r := m[run]; len(r) {
	case 0:
		return slices.Delete(m, run, run+1), old
	case maxRun:
		return slices.Replace(m, run, run+1, slices.Clone(r[:maxRun/2]), append(r[:0], r[maxRun/2:]...)), old
	default:
		return m, old
	}
}

func (m entries) all() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, run := range m {
			for _, e := range run {
				if !yield(e) {
					return
				}
			}
		}
	}
}
