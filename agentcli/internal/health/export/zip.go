package export

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
)

const (
	// Real exports shrink to about a twentieth; deflate's most is a thousandth.
	maxRatio      = 500
	ratioFrom     = 64 << 20
	maxZipEntries = 200_000
)

// readZip finds the export by its content, since Apple translates its name.
// Lacking one, it reads the JSON files that Health Auto Export zips up.
func (b *Batch) readZip(r io.ReaderAt, size int64) (files []*file, err error) {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is extracted
		return nil, fmt.Errorf("the zip is cut short or damaged (%w); copy or export it again", err)
	}
	if err := checkExpansion(archive, size); err != nil {
		return nil, err
	}
	// The export is the largest XML file.
	slices.SortStableFunc(archive.File, func(x, y *zip.File) int {
		return cmp.Compare(y.UncompressedSize64, x.UncompressedSize64)
	})
	for _, ext := range [...]string{".xml", ".json"} {
		for _, entry := range archive.File {
			if !strings.EqualFold(path.Ext(entry.Name), ext) || strings.HasPrefix(path.Base(entry.Name), ".") {
				continue
			}
			f, err := b.readEntry(entry)
			switch {
			case errors.Is(err, ErrForeign):
			case err != nil:
				return nil, fmt.Errorf("%s in the zip: %w", quote(path.Base(entry.Name)), err)
			case ext == ".xml":
				return []*file{f}, nil
			default:
				files = append(files, f)
			}
		}
	}
	if files == nil {
		return nil, fmt.Errorf("%w: the zip holds neither Apple Health's export.xml nor Health Auto Export's JSON",
			ErrForeign)
	}
	return files, nil
}

// checkExpansion can trust the stated sizes: archive/zip reads no more than those.
func checkExpansion(archive *zip.Reader, size int64) error {
	if len(archive.File) > maxZipEntries {
		return fmt.Errorf("the zip holds more than %d files, which no real export does", maxZipEntries)
	}
	var expanded uint64
	for _, entry := range archive.File {
		expanded += min(entry.UncompressedSize64, maxSize+1)
	}
	if expanded > maxSize {
		return errTooLarge()
	}
	if expanded > ratioFrom && expanded/maxRatio > uint64(size) {
		return fmt.Errorf("the zip expands more than %d times, past the limit; no real export does", maxRatio)
	}
	return nil
}

func (b *Batch) readEntry(entry *zip.File) (*file, error) {
	const encrypted = 1
	if entry.Flags&encrypted != 0 {
		return nil, errors.New("it has a password; unzip it first, and import the folder")
	}
	r, err := entry.Open()
	if err != nil {
		return nil, fmt.Errorf("it cannot be opened (%w); unzip it first, and import the folder", err)
	}
	defer r.Close()
	return b.readDocument(r, int64(entry.UncompressedSize64), maxSize)
}
