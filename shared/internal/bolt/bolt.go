// Package bolt is the one-process relay's store: a bbolt file, with writes
// committed in groups and waiting pulls woken from memory.
package bolt

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"
	bberrors "go.etcd.io/bbolt/errors"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// format is the version of the file's layout.
const format = 1

// lockTimeout lets a relay that is stopping release the file.
const lockTimeout = time.Second

var (
	metaBucket     = []byte("meta")     // "format" → decimal version
	channelsBucket = []byte("channels") // id → store.Channel as JSON
	pairingsBucket = []byte("pairings") // slot → store.Pairing as JSON
	messagesBucket = []byte("messages") // rising number → see encodeRecord
	formatKey      = []byte("format")
)

// Store implements store.Store.
type Store struct {
	db      *bbolt.DB
	commits *committer
	index   index
	watches watches
	room    room
	// overflowed is set from a commit that found less room than was claimed, as
	// on a file system that copies on write, until the next message, removal or sweep.
	overflowed atomic.Bool

	mu sync.Mutex
	// channels mirrors the bucket, so that authorising a request reads no file.
	channels     map[string]*liveChannel
	failedClaims counter[string, int]
	pushes       counter[sender, int]
	usage        counter[sender, store.Usage]
	closed       bool
}

// Open opens the file at path, creating it if need be. A file that it refuses is left as it is.
func Open(path string) (*Store, error) {
	s := &Store{channels: map[string]*liveChannel{}, index: index{boxes: map[store.Mailbox]entries{}}}
	err := s.open(path)
	_, inaccessible := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil:
		s.commits = startCommitter(s.update)
		return s, nil
	case errors.Is(err, bberrors.ErrTimeout):
		return nil, fmt.Errorf("%s is in use; stop the other relay or choose another data directory", path)
	case errors.Is(err, store.ErrNewerFormat):
		return nil, fmt.Errorf("open %s: %w", path, err)
	case inaccessible:
		return nil, fmt.Errorf("%w; choose a data directory that this user can write, on a disk with room", err)
	default:
		return nil, fmt.Errorf("open %s: %w; restore it from a backup, or move it away and pair again", path, err)
	}
}

func (s *Store) open(path string) error {
	loaded := 0
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if loaded, err = s.read(path); err != nil {
			return err
		}
	}
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{
		Timeout:      lockTimeout,
		FreelistType: bbolt.FreelistMapType,
		// Rebuilding the free list at start is cheaper than writing it in every commit.
		NoFreelistSync: true,
		OpenFile: func(name string, flag int, mode fs.FileMode) (file *os.File, err error) {
			s.room.file, err = os.OpenFile(name, flag, mode)
			return s.room.file, err
		},
	})
	if err != nil {
		return err
	}
	s.db = db
	if err := s.prepare(loaded); err != nil {
		return errors.Join(err, db.Close())
	}
	return nil
}

// prepare writes only to a new file, so that the relay starts on a full disk.
func (s *Store) prepare(loadedCommit int) error {
	tx, err := s.db.Begin(true)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // It may have been committed.
	if tx.Bucket(metaBucket) != nil {
		if tx.ID() != loadedCommit+1 {
			return bberrors.ErrTimeout // Another relay wrote between our two openings.
		}
		return nil
	}
	for _, name := range [][]byte{metaBucket, channelsBucket, pairingsBucket, messagesBucket} {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	if err := tx.Bucket(metaBucket).Put(formatKey, []byte(strconv.Itoa(format))); err != nil {
		return err
	}
	return tx.Commit()
}

// update runs a write transaction over the file and the index together.
func (s *Store) update(apply func(*bbolt.Tx) error) error {
	s.index.Lock()
	defer s.index.Unlock()
	s.room.promised = 0
	err := asFull(s.db.Update(apply))
	s.index.settle(err == nil)
	return err
}

// Check returns store.ErrFull if a message of the largest size would find no room.
func (s *Store) Check() error {
	s.index.Lock()
	defer s.index.Unlock()
	if s.overflowed.Load() {
		return store.ErrFull
	}
	s.room.promised = 0
	return s.db.View(func(tx *bbolt.Tx) error { return s.room.claim(tx, wire.MaxMessage) })
}

// Close finishes the writes in hand and ends every watch. Later calls fail.
func (s *Store) Close() error {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.commits.stop()
	s.watches.end(func(store.Mailbox) bool { return true })
	return s.db.Close()
}

func getJSON[T any](tx *bbolt.Tx, bucket []byte, key string) (value T, err error) {
	data := tx.Bucket(bucket).Get([]byte(key))
	if data == nil {
		return value, store.ErrNotFound
	}
	err = json.Unmarshal(data, &value)
	return value, err
}

func putJSON(tx *bbolt.Tx, bucket []byte, key string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return tx.Bucket(bucket).Put([]byte(key), data)
}
