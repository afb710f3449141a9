// Package export turns Apple Health's export and Health Auto Export's JSON into
// daily snapshots. It is the one place that interprets health records: it
// converts units, counts overlapping sources once, and assigns each record to
// a day. Files are streamed, and only the numbers are kept.
package export

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
)

const (
	maxSize    = 32 << 30
	maxRecords = 50_000_000
	// maxGzipSize is for what the app has filtered, a fraction of an export.
	maxGzipSize = 4 << 30
)

// ErrForeign is wrapped by the error for a file of some other kind.
var ErrForeign = errors.New("not a health export")

var errTruncated = errors.New("the file is cut short; let it finish copying, or export it again")

func errTooLarge() error {
	return fmt.Errorf("it expands past the limit of %d GiB; no real export does", maxSize>>30)
}

// A Batch reads files that together make one import.
type Batch struct {
	// Progress, if set, is told now and then how much of a file has been read.
	Progress func(done, total int64)

	ctx     context.Context
	sources sourceTable
	files   []*file
	records int
}

// NewBatch returns an empty batch, whose reading stops when ctx is done.
func NewBatch(ctx context.Context) *Batch { return &Batch{ctx: ctx} }

// A file is one document of a batch.
type file struct {
	*records
	batch *Batch
}

// admit charges a record to the batch's limits, and returns its source.
func (f *file) admit(sourceName, device string) (sourceID, error) {
	if f.batch.records++; f.batch.records > maxRecords {
		return 0, fmt.Errorf("there are more than %d million records; import fewer files at once", maxRecords/1_000_000)
	}
	return f.batch.sources.find(sourceName, device)
}

// A Period is a range of dates, each YYYY-MM-DD. The zero value is empty.
type Period struct {
	First string `json:"first,omitempty"`
	Last  string `json:"last,omitempty"`
}

// ReadFile adds a zip, XML or JSON file, whatever it is called, and returns the
// days that it touches. A file that fails adds nothing.
func (b *Batch) ReadFile(path string) (Period, error) {
	in, err := os.Open(path)
	if err != nil {
		return Period{}, err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return Period{}, err
	}
	magic := make([]byte, 2)
	if _, err := in.ReadAt(magic, 0); err == nil && string(magic) == "PK" {
		files, err := b.readZip(in, info.Size())
		return b.add(files...), err
	}
	f, err := b.readDocument(in, info.Size(), maxSize)
	if err != nil {
		return Period{}, err
	}
	return b.add(f), nil
}

// ReadGzip adds the compressed XML or JSON that the app sends.
func (b *Batch) ReadGzip(r io.Reader) error {
	in, err := gzip.NewReader(r)
	if err != nil {
		return fmt.Errorf("the data is not gzip: %w", err)
	}
	f, err := b.readDocument(in, 0, maxGzipSize)
	if err != nil {
		return err
	}
	b.add(f)
	return nil
}

func (b *Batch) add(files ...*file) (p Period) {
	b.files = append(b.files, files...)
	for _, f := range files {
		if f.count > 0 {
			p = Period{min(cmp.Or(p.First, f.first.String()), f.first.String()), max(p.Last, f.last.String())}
		}
	}
	return p
}

func (b *Batch) readDocument(r io.Reader, size, limit int64) (*file, error) {
	in := bufio.NewReaderSize(&meter{r: r, batch: b, size: size, limit: limit}, 64<<10)
	head, err := in.Peek(in.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, explain(err)
	}
	start := bytes.TrimLeft(head, "\ufeff \t\r\n")
	f := &file{newRecords(), b}
	switch {
	case len(start) == 0:
		err = fmt.Errorf("%w: the file is empty", ErrForeign)
	case bytes.IndexByte(start[:min(len(start), 4)], 0) >= 0:
		err = fmt.Errorf("%w: it is not UTF-8 text; use the file as it was exported", ErrForeign)
	case start[0] == '<':
		err = f.readApple(in)
	case start[0] == '{':
		_, _ = in.Discard(len(head) - len(start)) // already buffered, so it cannot fail
		err = f.readAuto(in)
	default:
		err = fmt.Errorf("%w: use Apple Health's export.zip or export.xml, or Health Auto Export's JSON (not its CSV)",
			ErrForeign)
	}
	return f, explain(err)
}

// explain puts a decompressor's complaint in the owner's terms.
func explain(err error) error {
	var corrupt flate.CorruptInputError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errTruncated
	case errors.As(err, &corrupt), errors.Is(err, zip.ErrChecksum), errors.Is(err, zip.ErrFormat),
		errors.Is(err, gzip.ErrChecksum):
		return fmt.Errorf("the compressed data is damaged (%w); copy or export it again", err)
	}
	return err
}

// A meter reports progress, and stops a read that is cancelled or too long.
type meter struct {
	r                 io.Reader
	batch             *Batch
	done, size, limit int64
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.batch.ctx.Err(); err != nil {
		return 0, err
	}
	if max(m.done, m.size) > m.limit {
		return 0, fmt.Errorf("it is larger than the limit of %d GiB; no real export is", m.limit>>30)
	}
	n, err := m.r.Read(p)
	m.done += int64(n)
	if m.batch.Progress != nil {
		m.batch.Progress(m.done, m.size)
	}
	return n, err
}

// A Result is what a batch amounts to.
type Result struct {
	// Days holds a snapshot for each day with data, oldest first.
	Days []Snapshot
	// Partial has the dates of which a file may hold only a part, such as the
	// day on which it was exported.
	Partial map[string]bool
	// Evenings has, by date, the hours slept before midnight that count for the next day.
	Evenings map[string]float64
	// Warnings describe the records that were left out.
	Warnings []string
}

// Result works out the days' figures, and uses up the batch. Of files that
// describe the same time, the one with the newest data wins, then the last read.
func (b *Batch) Result() Result {
	slices.SortStableFunc(b.files, func(x, y *file) int { return cmp.Compare(x.newest, y.newest) })
	all := newRecords()
	partial := map[string]bool{}
	for _, f := range b.files {
		all.absorb(f.records)
		for _, date := range f.partialDays() {
			partial[date] = true
		}
	}
	b.files = nil
	days := calendar{}
	all.reduceQuantities(&b.sources, days)
	evenings := all.reduceSleep(&b.sources, days)
	all.reduceWorkouts(&b.sources, days)

	result := Result{Warnings: all.warnings(), Partial: partial, Evenings: evenings}
	for _, d := range slices.Sorted(maps.Keys(days)) {
		result.Days = append(result.Days, *days[d])
	}
	return result
}
