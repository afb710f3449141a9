//go:build bench

package bench

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.etcd.io/bbolt"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// The records are written as format 1 has them, since a million pushes would take minutes.
func TestRelayRestartWithAMillionMessages(t *testing.T) {
	const batch, batches = 50_000, 20
	relay := harness.StartRelay(t)
	channel := harness.OpenChannel(t, relay)
	relay.Kill()
	db, err := bbolt.Open(filepath.Join(relay.DataDir, "relay.db"), 0, nil)
	harness.Must(t, err)
	expires := time.Now().Add(time.Hour).UnixMilli()
	for range batches {
		harness.Must(t, db.Update(func(tx *bbolt.Tx) error {
			messages := tx.Bucket([]byte("messages"))
			messages.FillPercent = 1
			for range batch {
				number, err := messages.NextSequence()
				harness.Must(t, err)
				record := fmt.Appendf(nil, "%s app default %s %d\n%s", channel.ID, rand.Text(), expires, queueMessage)
				harness.Must(t, messages.Put(binary.BigEndian.AppendUint64(nil, number), record))
			}
			return nil
		}))
	}
	harness.Must(t, db.Close())

	start := time.Now()
	relay.Restart()
	channel.Do("GET /pull?role=app", "").Want(200, queueMessage)
	harness.Figure(t, "relay, restart with 1,000,000 random ids in one mailbox", time.Since(start).Seconds(), "s", harness.AtMost(10))
}

func TestRelayUnreadAnswers(t *testing.T) {
	const clients, channels = 300, 10
	relay := harness.StartRelay(t)
	server := queue{Process: relay.Process, address: strings.Replace(relay.URL, "http://localhost", "127.0.0.1", 1)}
	for range channels {
		channel := harness.OpenChannel(t, relay)
		for range 4 {
			channel.Do("POST /push?role=gateway", `{"a":"`+strings.Repeat("x", 250_000)+`"}`).Want(200)
		}
		// Enough pulls in a row to fill what the kernel buffers for a connection.
		pull := rawRequest("GET", "/channel/"+channel.ID+"/pull?role=app&ack=manual", channel.AppToken, "")
		for range clients / channels {
			conn := dialQueue(t, server.address)
			harness.Must(t, conn.Conn.(*net.TCPConn).SetReadBuffer(4096))
			_, err := conn.Write([]byte(strings.Repeat(string(pull), 8)))
			harness.Must(t, err)
		}
	}
	time.Sleep(5 * time.Second) // Stalling is what is measured.
	harness.Figure(t, "relay, resident with 300 clients that never read", server.megabytes(t), "MB", harness.AtMost(150))
}
