package state_test

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/pairtest"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func TestAPairingIsRemovedWholeWhileOthersWriteToIt(t *testing.T) {
	pair := pairtest.New(t)
	secrets, err := os.ReadFile(pair.Home.SecretsPath())
	harness.Must(t, err)
	ctx := harness.Context(t)
	for range 50 {
		harness.Must(t, state.WriteFile(pair.Home.SecretsPath(), secrets))
		var writers, started sync.WaitGroup
		removed := make(chan struct{})
		for writer := range 3 {
			started.Add(1)
			writers.Go(func() {
				for n := 0; ctx.Err() == nil; n++ {
					if unlock, ok, _ := state.TryLock(pair.Agent.Path(fmt.Sprint(writer, n%3), fmt.Sprint(n))); ok {
						unlock()
					}
					if n == 0 {
						started.Done()
					}
					select {
					case <-removed:
						return
					default:
					}
				}
			})
		}
		started.Wait()
		err := pair.Home.RemovePairing()
		close(removed)
		writers.Wait()
		harness.Must(t, err)
		if left, _ := os.ReadDir(pair.Home.Path()); len(left) > 0 {
			t.Fatalf("left %v", left)
		}
	}
}

func TestOnlyThePresentPairingsFolderIsMadeAgain(t *testing.T) {
	pair, next := pairtest.New(t), pairtest.New(t)
	write := func() error { return state.WriteFile(pair.Agent.Path("some", "file"), nil) }
	harness.Must(t, os.RemoveAll(pair.Home.Path()))
	harness.Must(t, write())

	harness.Must(t, pair.Home.RemovePairing())
	pair.Agent.NoteNews(pair.Now())
	if err := write(); !errors.Is(err, state.ErrEnded) {
		t.Errorf("after unpairing: %v", err)
	}
	if _, err := pair.Home.Pairing(); !errors.Is(err, state.ErrNotPaired) {
		t.Errorf("the pairing is back: %v", err)
	}

	harness.Must(t, os.Rename(next.Home.SecretsPath(), pair.Home.SecretsPath()))
	if err := write(); !errors.Is(err, state.ErrEnded) {
		t.Errorf("after pairing again: %v", err)
	}
}
