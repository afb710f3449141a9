package health

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/health/export"
)

// A seenFile is a file of the watched folder that need not be read again.
type seenFile struct {
	fileVersion
	export.Period
	// Fault says why the file could not be read.
	Fault string `json:"fault,omitempty"`
}

// Watch sets the folder that every Sync reads, for every metric. "" stops watching.
func (s *Store) Watch(ctx context.Context, folder string) error {
	if folder != "" {
		var err error
		if folder, err = filepath.Abs(folder); err != nil {
			return err
		}
		info, err := os.Stat(folder)
		if err != nil {
			return err
		}
		if !info.IsDir() {
			return fmt.Errorf("%s is a file; name the folder that the exports are saved to", folder)
		}
	}
	return s.update(ctx, func(st *syncState) error {
		st.Folder, st.Files = folder, nil
		return s.updateLedger(func(l *ledger) error {
			l.Unwatched = nil
			return nil
		})
	})
}

// readWatched imports what has changed in the watched folder. A damaged file,
// which may still be arriving, does not hold up the others; it is reported at
// every sync, and read again when it changes.
func (s *Store) readWatched(ctx context.Context, st *syncState) ([]Report, error) {
	if st.Folder == "" {
		return nil, nil
	}
	files, err := listFolder(st.Folder)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another with `agentcli health watch`", err)
	}
	scan := folderScan{folder: st.Folder, batch: s.newBatch(ctx), seen: map[string]seenFile{}}
	var unchanged []listedFile
	var touched []export.Period
	for _, f := range files {
		if old, ok := st.Files[f.name]; ok && old.fileVersion == f.fileVersion {
			scan.seen[f.name], unchanged = old, append(unchanged, f)
		} else if period := scan.read(f); period.First != "" {
			// A night reaches into the day before and the day after.
			touched = append(touched, widen(period))
		}
	}
	// Other files may hold the rest of those days, or a newer account of them.
	for _, f := range unchanged {
		if period := scan.seen[f.name].Period; period.First != "" && meets(widen(period), touched) {
			scan.read(f)
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	l, err := s.loadLedger()
	if err != nil {
		return nil, err
	}
	result := without(scan.batch.Result(), l.Unwatched)
	result.Days = slices.DeleteFunc(result.Days, func(day export.Snapshot) bool {
		return !meets(export.Period{First: day.Date, Last: day.Date}, touched)
	})
	var reports []Report
	if len(result.Days) > 0 || len(result.Warnings) > 0 {
		changed, err := s.save(result, current, st.Units)
		if err != nil {
			return nil, err
		}
		reports = append(reports, newReport(st.Folder, result, changed))
	}
	st.Files = scan.seen
	for _, f := range files {
		if fault := scan.seen[f.name].Fault; fault != "" {
			scan.faults = append(scan.faults, fmt.Errorf("%q in %s: %s", f.name, st.Folder, fault))
		}
	}
	return reports, errors.Join(scan.faults...)
}

// A folderScan is one pass over the watched folder.
type folderScan struct {
	folder string
	batch  *export.Batch
	seen   map[string]seenFile
	faults []error
}

func (scan *folderScan) read(f listedFile) export.Period {
	period, err := scan.batch.ReadFile(filepath.Join(scan.folder, f.name))
	var unreadable *fs.PathError
	switch {
	case errors.As(err, &unreadable):
		// Not the content's fault, so it is tried again even if it does not change.
		delete(scan.seen, f.name)
		scan.faults = append(scan.faults, err)
	case err != nil && !errors.Is(err, export.ErrForeign):
		scan.seen[f.name] = seenFile{fileVersion: f.fileVersion, Fault: err.Error()}
	default:
		scan.seen[f.name] = seenFile{fileVersion: f.fileVersion, Period: period}
	}
	return period
}

func widen(p export.Period) export.Period {
	return export.Period{First: addDays(p.First, -1), Last: addDays(p.Last, 1)}
}

func meets(p export.Period, others []export.Period) bool {
	return slices.ContainsFunc(others, func(o export.Period) bool { return p.First <= o.Last && o.First <= p.Last })
}
