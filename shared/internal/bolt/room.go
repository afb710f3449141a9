package bolt

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"go.etcd.io/bbolt"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
)

// The spare room is as large as the data, within these bounds.
const (
	leastSpare = 64 << 10
	mostSpare  = 4 << 20
)

var zeros [256 << 10]byte

// room keeps disk space written ahead of bbolt's last page, for two reasons.
// bbolt copies pages in order to delete, so on a full disk only room that new
// messages were denied lets acks and the sweep free any. And a sync of blocks
// that the file has already need not wait for the file system's journal.
//
// It is used only while the index is locked for writing.
type room struct {
	file *os.File
	// end is the offset up to which the file is known to have its blocks.
	end int64
	// promised is what the open transaction will add.
	promised int64
}

// claim returns store.ErrFull unless size more bytes would leave the spare room.
func (r *room) claim(tx *bbolt.Tx, size int) error {
	used := tx.Size()
	need := used + r.promised + int64(size) + min(max(used, leastSpare), mostSpare)
	r.end = max(r.end, used)
	var err error
	for r.end < need && err == nil {
		var n int
		n, err = r.file.WriteAt(zeros[:min(int64(len(zeros)), need/4)], r.end)
		r.end += int64(n)
	}
	// Pages that deletions have freed are room too.
	if err != nil && r.end+int64(tx.DB().Stats().FreeAlloc) < need {
		return asFull(err)
	}
	r.promised += int64(size)
	return nil
}

// asFull marks the error of a disk, a quota or a limit on files that has run out.
func asFull(err error) error {
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG) {
		return fmt.Errorf("%w: %w", store.ErrFull, err)
	}
	return err
}
