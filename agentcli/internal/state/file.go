package state

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

var (
	// ErrNewer means that a later release wrote a file. It must be left as it is.
	ErrNewer = errors.New("was written by a newer agentcli; upgrade agentcli")
	// ErrDamaged means that a file is not what was written.
	ErrDamaged = errors.New("is damaged")
)

// stored wraps every JSON state file.
type stored struct {
	Version int `json:"version"`
	Data    any `json:"data"`
}

// Read fills v from a file that Write made with this format version. It fails
// with fs.ErrNotExist, ErrNewer or ErrDamaged, and may have filled part of v by then.
func Read(path string, version int, v any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	file := stored{Data: v}
	err = json.Unmarshal(data, &file)
	if file.Version > version {
		return fmt.Errorf("%s %w", path, ErrNewer)
	}
	if err != nil || file.Version != version {
		return fmt.Errorf("%s %w", path, ErrDamaged)
	}
	return nil
}

// Write stores v as JSON under a format version. It fails with ErrNewer rather
// than replace a later format.
func Write(path string, version int, v any) error { return write(path, version, v, WriteFile) }

type fileWriter func(path string, data []byte) error

func write(path string, version int, v any, put fileWriter) error {
	if err := Read(path, version, new(json.RawMessage)); errors.Is(err, ErrNewer) {
		return err
	}
	data, err := json.Marshal(stored{version, v})
	if err != nil {
		return err
	}
	return put(path, append(data, '\n'))
}

// WriteFile replaces a private file whole or not at all, and makes its folder.
func WriteFile(path string, data []byte) error {
	dir := filepath.Dir(path)
	err := makeFolder(dir)
	if err == nil {
		err = renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(dir), renameio.WithStaticPermissions(0o600))
	}
	return writeError(path, err)
}

// writeUnsynced is WriteFile for a path that only one process writes. It does not
// wait for the disk, so a power cut may leave the file empty.
func writeUnsynced(path string, data []byte) error {
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return errors.Join(err, os.Remove(path+".new"))
	}
	return os.Rename(path+".new", path)
}

// Remove deletes a file so that it stays deleted after a power cut. Of several
// callers, one succeeds.
func Remove(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer dir.Close()
	return dir.Sync()
}

// Lock waits for the lock file at path, among processes.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	unlock, _, err = lock(path, func(l *flock.Flock) (bool, error) { return l.TryLockContext(ctx, 5*time.Millisecond) })
	return unlock, err
}

// TryLock takes the lock file at path if nobody holds it.
func TryLock(path string) (unlock func(), ok bool, err error) {
	return lock(path, (*flock.Flock).TryLock)
}

func lock(path string, take func(*flock.Flock) (bool, error)) (unlock func(), ok bool, err error) {
	if err := makeFolder(filepath.Dir(path)); err != nil {
		return nil, false, writeError(path, err)
	}
	l := flock.New(path)
	if ok, err = take(l); !ok {
		return nil, false, writeError(path, err)
	}
	return func() { _ = l.Close() }, true, nil
}

// Touch records the present moment as a file's time.
func Touch(path string, now time.Time) error {
	if err := os.Chtimes(path, now, now); !errors.Is(err, fs.ErrNotExist) {
		return writeError(path, err)
	}
	if err := WriteFile(path, nil); err != nil {
		return err
	}
	return os.Chtimes(path, now, now)
}

// Within reports whether a file was touched in the last d. A time far in the
// future, left by a clock that was set back, does not count.
func Within(path string, now time.Time, d time.Duration) bool {
	info, err := os.Stat(path)
	return err == nil && now.Sub(info.ModTime()).Abs() < d
}

func writeError(path string, err error) error {
	if err == nil || errors.Is(err, ErrEnded) {
		return err
	}
	return fmt.Errorf("cannot write %s; check that the disk has room and the folder is writable: %w", path, err)
}

// Expire removes what was last touched in a folder more than age ago.
func Expire(dir string, now time.Time, age time.Duration) {
	entries, _ := os.ReadDir(dir) // What cannot be listed or removed is tried again the next time.
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !Within(path, now, age) {
			_ = os.RemoveAll(path)
		}
	}
}

// Append adds a line of JSON to a file in one write, which keeps parallel
// writers apart. A file that has reached limit is left as it is. Append returns
// the size that the file had before.
func Append(path string, v any, limit int64) (size int64, err error) {
	line, err := json.Marshal(v)
	if err != nil {
		return 0, err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, writeError(path, err)
	}
	defer f.Close()
	if size, err = f.Seek(0, io.SeekEnd); err == nil && size < limit {
		_, err = f.Write(append(line, '\n'))
	}
	return size, writeError(path, err)
}
