package install

import (
	"bytes"
	"embed"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

//go:embed assets
var assets embed.FS

// ownFile is a file that setup writes whole.
type ownFile struct {
	path string
	text []byte
	mode fs.FileMode
}

// unpack returns the embedded folder from as it should be at dir, with the
// binary's default name in each file replaced by its path.
func (in Installation) unpack(from, dir string) []ownFile {
	var files []ownFile
	entries, _ := assets.ReadDir(from) // embedded, so it cannot fail
	for _, entry := range entries {
		name, target := path.Join(from, entry.Name()), filepath.Join(dir, entry.Name())
		if entry.IsDir() {
			files = append(files, in.unpack(name, target)...)
			continue
		}
		text, _ := assets.ReadFile(name)
		file := ownFile{path: target, text: text, mode: 0o644}
		switch path.Ext(name) {
		case ".sh":
			file.mode = 0o755
			file.text = bytes.Replace(text, []byte("\nagentcli=agentcli\n"), []byte("\nagentcli="+toolcall.Quote(in.Binary)+"\n"), 1)
		case ".js":
			quoted, _ := json.Marshal(in.Binary) // a string always marshals
			file.text = bytes.Replace(text, []byte(`const BINARY = "agentcli"`), append([]byte("const BINARY = "), quoted...), 1)
		}
		files = append(files, file)
	}
	return files
}

func (in Installation) skillFiles(workspace string) []ownFile {
	return in.unpack("assets/skill", SkillDir(workspace))
}

func (in Installation) pluginFiles(id string) []ownFile {
	dir := in.gateway().pluginDir(id)
	return append(in.unpack("assets/plugins/"+id, dir), in.unpack("assets/plugins/common", dir)...)
}

// current reports whether the file on disk is this one.
func (f ownFile) current() bool {
	text, err := readUserFile(f.path)
	info, statErr := os.Stat(f.path)
	return err == nil && statErr == nil && bytes.Equal(text, f.text) && info.Mode()&0o100 == f.mode&0o100
}

// firstStale returns the path of the first file that is not current, or "".
func firstStale(files []ownFile) string {
	for _, f := range files {
		if !f.current() {
			return f.path
		}
	}
	return ""
}

// writeFile replaces a file in one step. Folders that it has to make are as
// private as the file.
func writeFile(path string, text []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), mode|0o700|mode&0o044>>2); err != nil {
		return err
	}
	return renameio.WriteFile(path, text, mode, renameio.IgnoreUmask(), renameio.WithTempDir(filepath.Dir(path)))
}
