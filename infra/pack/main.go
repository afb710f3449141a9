// Command pack turns each folder of one directory into a .tar.gz in another,
// writes their installers, and lists all in SHA256SUMS. The system's tar is not
// used, because the flags that make its output reproducible differ between
// Linux and macOS.
package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 5 {
		log.Fatal("usage: pack FROM TO VERSION URL")
	}
	r := &release{Version: os.Args[3], URL: strings.TrimRight(os.Args[4], "/")}
	// Both are written into a shell script and a Ruby file.
	if !regexp.MustCompile(`^[\w.+-]+ https?://[\w.:/+%~-]+$`).MatchString(r.Version + " " + r.URL) {
		log.Fatal("pack: VERSION must look like v1.2.0, and RELEASE_URL like https://example.com/releases/v1.2.0")
	}
	if err := pack(os.DirFS(os.Args[1]), os.Args[2], r); err != nil {
		log.Fatal("pack: ", err)
	}
}

func pack(from fs.FS, to string, r *release) error {
	folders, err := fs.ReadDir(from, ".")
	if err := errors.Join(err, os.MkdirAll(to, 0o755)); err != nil {
		return err
	}
	var sums []byte
	save := func(name string, data []byte) error {
		sums = fmt.Appendf(sums, "%s  %s\n", checksum(data), name)
		return os.WriteFile(filepath.Join(to, name), data, 0o644)
	}
	for _, folder := range folders {
		data, err := archive(from, folder.Name())
		if err != nil {
			return err
		}
		r.add(folder.Name(), checksum(data))
		if err := save(folder.Name()+".tar.gz", data); err != nil {
			return err
		}
	}
	for _, name := range []string{"install.sh", "agent-constitution.rb"} {
		data, err := r.installer(name)
		if err != nil {
			return err
		}
		if err := save(name, data); err != nil {
			return err
		}
	}
	fmt.Printf("%s", sums)
	if err := os.Chmod(filepath.Join(to, "install.sh"), 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(to, "SHA256SUMS"), sums, 0o644)
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// archive keeps only each file's name, its bytes and whether it is executable.
func archive(from fs.FS, folder string) ([]byte, error) {
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	files := tar.NewWriter(zipper)
	err := fs.WalkDir(from, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, infoErr := entry.Info()
		data, err := fs.ReadFile(from, name)
		if err := errors.Join(infoErr, err); err != nil {
			return err
		}
		header := tar.Header{
			Name: name, Size: int64(len(data)), Mode: 0o644, ModTime: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC),
		}
		if info.Mode()&0o100 != 0 {
			header.Mode = 0o755
		}
		if err := files.WriteHeader(&header); err != nil {
			return err
		}
		_, err = files.Write(data)
		return err
	})
	err = errors.Join(err, files.Close(), zipper.Close())
	return out.Bytes(), err
}
