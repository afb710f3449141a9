package bolt

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"

	"go.etcd.io/bbolt"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
)

// Each of bbolt's first two pages has this number at this offset.
const (
	metaMagic       = 0xED0CDAED
	metaMagicOffset = 16
)

// read checks a file and loads it into memory, without writing to it. Opened
// for writing, a damaged file would crash bbolt, or lose messages in silence.
// It returns the number of the last commit.
func (s *Store) read(path string) (commit int, err error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	db, err := bbolt.Open(path, 0, &bbolt.Options{Timeout: lockTimeout, ReadOnly: true})
	if err != nil {
		return 0, err
	}
	defer db.Close()

	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if recover() != nil {
			err = errDamaged
		}
	}()
	err = db.View(func(tx *bbolt.Tx) error {
		commit = tx.ID()
		if err := checkOutline(file, tx); err != nil {
			return err
		}
		return s.load(tx)
	})
	return commit, err
}

func checkOutline(file *os.File, tx *bbolt.Tx) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if tx.Size() > info.Size() {
		return errors.New("the file is cut short")
	}
	// With one of these two pages gone, bbolt goes back to the commit in the other.
	for page := range 2 {
		var magic [4]byte
		_, err := file.ReadAt(magic[:], int64(page*tx.DB().Info().PageSize+metaMagicOffset))
		if err != nil || binary.NativeEndian.Uint32(magic[:]) != metaMagic {
			return errDamaged
		}
	}
	return nil
}

// load visits every page that is in use.
func (s *Store) load(tx *bbolt.Tx) error {
	if first, _ := tx.Cursor().First(); first == nil {
		return nil // The relay stopped during its first start.
	}
	found, err := strconv.Atoi(string(tx.Bucket(metaBucket).Get(formatKey)))
	if err != nil {
		return errDamaged
	}
	if found != format {
		return fmt.Errorf("format %d, not %d: %w", found, format, store.ErrNewerFormat)
	}
	return cmp.Or(
		each(tx, messagesBucket, s.loadMessage),
		each(tx, pairingsBucket, func(_, value []byte) error { return json.Unmarshal(value, new(store.Pairing)) }),
		each(tx, channelsBucket, func(id, value []byte) error {
			live := &liveChannel{}
			s.channels[string(id)] = live
			return json.Unmarshal(value, &live.Channel)
		}))
}

// each also checks what bbolt does not: the pages after the first of a long
// value, which hold text and so no zero, and the order of keys.
func each(tx *bbolt.Tx, bucket []byte, visit func(key, value []byte) error) error {
	var last []byte
	return tx.Bucket(bucket).ForEach(func(key, value []byte) error {
		if bytes.Compare(key, last) <= 0 || bytes.IndexByte(value, 0) >= 0 || visit(key, value) != nil {
			return errDamaged
		}
		last = key
		return nil
	})
}

func (s *Store) loadMessage(key, value []byte) error {
	box, message, err := decodeRecord(value)
	if err != nil || len(key) != len(recordKey(0)) {
		return errDamaged
	}
	s.index.set(box, entry{message.ID, binary.BigEndian.Uint64(key), message.Expires.UnixMilli()})
	s.index.settle(true)
	return nil
}
