package bolt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

var errDamaged = errors.New("the file is damaged")

func recordKey(record uint64) []byte { return binary.BigEndian.AppendUint64(nil, record) }

// encodeRecord writes the line "channel recipient thread id expiresMs", and then the body.
func encodeRecord(box store.Mailbox, message store.Message) []byte {
	fields := [...]string{box.Channel, string(box.Recipient), box.Thread, message.ID}
	value := make([]byte, 0, len(box.Channel)+len(box.Thread)+len(message.ID)+len(message.Body)+32)
	for _, field := range fields {
		value = append(append(value, field...), ' ')
	}
	value = strconv.AppendInt(value, message.Expires.UnixMilli(), 10)
	return append(append(value, '\n'), message.Body...)
}

// recordBody is valid only as long as value.
func recordBody(value []byte) []byte {
	_, body, _ := bytes.Cut(value, []byte("\n"))
	return body
}

func decodeRecord(value []byte) (store.Mailbox, store.Message, error) {
	header, body, complete := bytes.Cut(value, []byte("\n"))
	fields := strings.Split(string(header), " ")
	expiresMs, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
	if !complete || len(fields) != 5 || err != nil {
		return store.Mailbox{}, store.Message{}, errDamaged
	}
	return store.Mailbox{Channel: fields[0], Recipient: wire.Role(fields[1]), Thread: fields[2]},
		store.Message{ID: fields[3], Body: body, Expires: time.UnixMilli(expiresMs)}, nil
}
