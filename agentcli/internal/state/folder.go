package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// removeTries allows for writes that had begun before their folder was moved, and land in it afterwards.
const removeTries = 100

// ErrEnded means that a process has outlived its pairing, and can store nothing more for it.
var ErrEnded = errors.New("the pairing has ended meanwhile; run agentcli status to see what is in force")

// makeFolder makes dir and its parents, but never the folder of a pairing that has ended.
// That folder with no secrets file beside it would deny every call.
func makeFolder(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if ofEndedPairing(dir) {
		return ErrEnded
	}
	if err := makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// ofEndedPairing reports whether dir is a pairing's folder, and the secrets file does not name that pairing.
func ofEndedPairing(dir string) bool {
	parent := filepath.Dir(dir)
	home := Home(filepath.Dir(filepath.Dir(parent)))
	if parent != home.pairings() {
		return false
	}
	present, err := home.Pairing()
	return err != nil || present.dir != dir
}

// RemoveAll is os.RemoveAll for what other processes may be writing to.
func RemoveAll(path string) error { return removeAside(path, func() {}) }

// removeAside first moves path out of its writers' way, so that none of them sees a part
// of it or keeps adding to it. It calls moved before it deletes anything there.
func removeAside(path string, moved func()) (err error) {
	aside := filepath.Join(filepath.Dir(path), ".removed-"+filepath.Base(path))
	_ = os.RemoveAll(aside) // A crash may have left one. What stays of it is reported below.
	if os.Rename(path, aside) == nil {
		path = aside // Otherwise it is missing, or is deleted in place: an overlay cannot move its lower folders.
	}
	moved()
	for range removeTries {
		if err = errors.Join(os.RemoveAll(path), os.RemoveAll(aside)); !errors.Is(err, syscall.ENOTEMPTY) {
			break
		}
	}
	return err
}
