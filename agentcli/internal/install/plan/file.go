package plan

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
)

// MaxFileMiB is the size of the largest settings or instruction file.
const MaxFileMiB = 16

// File is a file that is ours whole.
type File struct {
	Path string
	Text []byte
	// Mode is the permissions, or fs.ModeSymlink for a link to the path in Text.
	Mode fs.FileMode

	replaces fs.FileInfo // the user's file whose owner it keeps, or nil
}

// Unpack returns the files under an embedded folder as they should be in dir. Scripts can be run.
func Unpack(embedded fs.FS, from, dir string) []File {
	var files []File
	// An embedded folder can always be read.
	_ = fs.WalkDir(embedded, from, func(name string, entry fs.DirEntry, _ error) error {
		if entry.IsDir() {
			return nil
		}
		file := File{Path: filepath.Join(dir, name[len(from):]), Mode: 0o644}
		file.Text, _ = fs.ReadFile(embedded, name)
		if filepath.Ext(name) == ".sh" {
			file.Mode = 0o755
		}
		files = append(files, file)
		return nil
	})
	return files
}

// current reports whether the file on disk is this one.
func (f File) current() bool {
	if f.Mode == fs.ModeSymlink {
		target, _ := os.Readlink(f.Path) // Anything but a link differs.
		return target == string(f.Text)
	}
	info, err := os.Stat(f.Path)
	if err != nil || info.Size() != int64(len(f.Text)) || info.Mode()&0o100 != f.Mode&0o100 {
		return false
	}
	text, err := os.ReadFile(f.Path)
	return err == nil && bytes.Equal(text, f.Text)
}

// draftOf names the file that becomes path. It is always the same, so that the
// next plan finds one that was left behind.
func draftOf(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".agentcli-draft")
}

// write replaces a file in one step. Folders that it has to make are as private as the file.
func (f File) write() error {
	if err := os.MkdirAll(filepath.Dir(f.Path), f.Mode.Perm()|0o700|f.Mode&0o044>>2); err != nil {
		return err
	}
	draft := draftOf(f.Path)
	_ = os.Remove(draft) // If one stays, making the new one fails.
	if err := f.writeAt(draft); err != nil {
		_ = os.Remove(draft)
		return err
	}
	return os.Rename(draft, f.Path)
}

func (f File) writeAt(path string) error {
	if f.Mode == fs.ModeSymlink {
		return os.Symlink(string(f.Text), path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if f.replaces != nil {
		// Each fails only for one who may not give a file away, and who then keeps it.
		old := f.replaces.Sys().(*syscall.Stat_t)
		_ = file.Chown(-1, int(old.Gid))
		_ = file.Chown(int(old.Uid), -1)
	}
	_, err = file.Write(f.Text)
	return errors.Join(err, file.Chmod(f.Mode), file.Sync(), file.Close())
}

// ReadFile reads a file of the user's. It returns nil for a missing one.
func ReadFile(path string) ([]byte, error) {
	text, err := plainfile.Read(path, MaxFileMiB)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}

// Exists reports whether anything is at path, even a link to nothing.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// resolve follows path if it is itself a link.
func resolve(path string) string {
	if _, err := os.Readlink(path); err != nil {
		return path
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func isBlank(text []byte) bool { return len(bytes.Trim(text, " \t\r\n\uFEFF")) == 0 }
