package bolt

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestEntriesStayInOrderAndInShortRuns(t *testing.T) {
	var mailbox entries
	model, random := map[string]entry{}, rand.New(rand.NewPCG(1, 2))
	// The mailbox fills, churns and empties.
	for _, additions := range []int{100, 50, 0} {
		for step := range 40_000 {
			e, old := entry{id: fmt.Sprint(random.IntN(3000))}, entry{}
			if random.IntN(100) < additions {
				e.record = uint64(step + 1)
			}
			if mailbox, old = mailbox.set(e); old.record != model[e.id].record || mailbox.get(e.id) != e {
				t.Fatalf("setting %v displaced %v, not %v", e, old, model[e.id])
			}
			if model[e.id] = e; e.record == 0 {
				delete(model, e.id)
			}
		}
		want := slices.SortedFunc(maps.Values(model), func(a, b entry) int { return strings.Compare(a.id, b.id) })
		if !slices.Equal(slices.Collect(mailbox.all()), want) {
			t.Fatal("the entries differ from the model's")
		}
		if slices.ContainsFunc(mailbox, func(run []entry) bool { return len(run) == 0 || len(run) >= maxRun }) {
			t.Fatal("a run is empty or too long")
		}
	}
}
