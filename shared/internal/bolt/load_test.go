package bolt

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/store/storetest"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

func TestWithAnyPageZeroedAFileOpensWholeOrIsRefusedUntouched(t *testing.T) {
	path, box := scratch(t), store.Mailbox{Channel: "c1", Recipient: wire.App, Thread: "many"}
	s := open(t, path)
	storetest.Fill(t, s)
	for i := range 60 {
		body := bytes.Repeat([]byte("x"), []int{100, 900, 13_000}[i%5%3])
		ok(t, s.Put(t.Context(), box, store.Message{ID: fmt.Sprint(i), Body: body, Expires: time.Now().Add(time.Hour)}))
	}
	contents := func(s *Store) []any {
		messages, err := s.List(t.Context(), box, time.Now())
		return []any{messages, err, len(s.channels), len(s.index.boxes)}
	}
	want, size, pages := contents(s), os.Getpagesize(), 0
	ok(t, s.db.View(func(tx *bbolt.Tx) error {
		pages = int(tx.Size()) / size
		return nil
	}))
	ok(t, s.Close())

	whole, refused := read(t, path)[:pages*size], 0
	for page := range pages {
		damaged := slices.Clone(whole)
		clear(damaged[page*size:][:size])
		ok(t, os.WriteFile(path, damaged, 0o600))
		s, err := Open(path)
		if err == nil {
			if !reflect.DeepEqual(contents(s), want) {
				t.Errorf("without page %d it opened, and held something else", page)
			}
			ok(t, s.Close())
			continue
		}
		refused++
		if !strings.Contains(err.Error(), "restore it from a backup") || !bytes.Equal(read(t, path), damaged) {
			t.Errorf("without page %d: got %v, want advice and no change", page, err)
		}
	}
	if refused < pages/2 {
		t.Errorf("only %d of %d pages were missed", refused, pages)
	}
}
