//go:build bench

package bench

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

const (
	queueWriters = 64
	queueRounds  = 3
	queueRound   = 2 * time.Second
	idlePolls    = 1000
)

var queueMessage = `{"sealed":"` + strings.Repeat("x", 512-len(`{"sealed":""}`)) + `"}`

// queue is a server under load: our relay or ntfy.
type queue struct {
	*harness.Process
	address string
	// publish and poll return whole HTTP requests for a numbered mailbox.
	publish, poll func(mailbox int) []byte
	// stored counts our messages after a kill and a restart.
	stored func(mailboxes int) int
}

func rawRequest(method, target, token, body string) []byte {
	if token != "" {
		token = "Authorization: Bearer " + token + "\r\n"
	}
	return fmt.Appendf(nil, "%s %s HTTP/1.1\r\nHost: localhost\r\n%sContent-Length: %d\r\n\r\n%s", method, target, token, len(body), body)
}

// queueConn costs far less than an http.Client, which would take the cores from the server.
type queueConn struct {
	net.Conn
	answers *bufio.Reader
}

func dialQueue(t *testing.T, address string) queueConn {
	conn, err := net.Dial("tcp", address)
	harness.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return queueConn{conn, bufio.NewReader(conn)}
}

func (c queueConn) exchange(request []byte, answer io.Writer) error {
	if _, err := c.Write(request); err != nil {
		return err
	}
	response, err := http.ReadResponse(c.answers, nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	_, err = io.Copy(answer, response.Body)
	return err
}

func (c queueConn) decode(t *testing.T, request []byte, answer any) {
	var body bytes.Buffer
	harness.Must(t, c.exchange(request, &body))
	harness.Must(t, json.Unmarshal(body.Bytes(), answer))
}

// startOurQueue gives each mailbox a channel of its own.
func startOurQueue(t *testing.T, mailboxes int) queue {
	relay := harness.StartRelay(t, "--push-rate", "1000000000")
	address := strings.Replace(relay.URL, "http://localhost", "127.0.0.1", 1)
	type end struct{ Slot, ChannelID, Token string }
	conn, apps, agents := dialQueue(t, address), make([]end, mailboxes), make([]end, mailboxes)
	for i := range mailboxes {
		conn.decode(t, rawRequest("POST", "/pair", relay.Key, `{"offer":"x"}`), &apps[i])
		conn.decode(t, rawRequest("POST", "/pair/"+apps[i].Slot+"/claim", "", ""), &agents[i])
	}
	call := func(method, route string, by end, body string) []byte {
		return rawRequest(method, "/channel/"+by.ChannelID+route, by.Token, body)
	}
	return queue{
		Process: relay.Process, address: address,
		publish: func(i int) []byte { return call("POST", "/push?role=gateway", agents[i], queueMessage) },
		poll:    func(i int) []byte { return call("GET", "/pull?role=app&ack=manual&wait=30", apps[i], "") },
		stored: func(mailboxes int) (count int) {
			relay.Restart()
			conn := dialQueue(t, address)
			for _, app := range apps[:mailboxes] {
				for page := make([]struct{}, 1); len(page) > 0; count += len(page) {
					conn.decode(t, call("GET", "/pull?role=app", app, ""), &page)
				}
			}
			return count
		},
	}
}

func startNtfy(t *testing.T) queue {
	port, err := harness.FreePort()
	harness.Must(t, err)
	address, dir := "127.0.0.1:"+port, t.TempDir()
	config := filepath.Join(dir, "empty.yml")
	harness.Must(t, os.WriteFile(config, nil, 0o600))
	cmd := exec.Command(harness.Tool(t, "ntfy", "ntfy"), "serve", "--config", config, "--listen-http", address,
		"--cache-file", filepath.Join(dir, "cache.db"),
		"--cache-startup-queries", "pragma journal_mode = WAL; pragma synchronous = normal;",
		"--visitor-request-limit-exempt-hosts", "127.0.0.1", "--visitor-request-limit-burst", "1000000000",
		"--visitor-subscription-limit", "1000000", "--log-level", "warn")
	cmd.Env = harness.Env(dir)
	process := harness.Start(t, cmd)
	harness.Eventually(t, "ntfy to listen", func() bool {
		if process.Exited() {
			t.Fatalf("ntfy exited: %s", process.Stderr())
		}
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return queue{
		Process: process, address: address,
		publish: func(i int) []byte { return rawRequest("POST", fmt.Sprintf("/topic%d", i), "", queueMessage) },
		poll:    func(i int) []byte { return rawRequest("GET", fmt.Sprintf("/topic%d/json", i), "", "") },
	}
}

// flood returns how many messages were accepted in one round, and how many a second.
func (q queue) flood(t *testing.T, mailboxes int) (int, float64) {
	var accepted atomic.Int64
	var writers sync.WaitGroup
	start := time.Now()
	for i := range queueWriters {
		conn, request := dialQueue(t, q.address), q.publish(i%mailboxes)
		writers.Go(func() {
			for time.Since(start) < queueRound {
				if err := conn.exchange(request, io.Discard); err != nil {
					t.Errorf("publish: %v", err)
					return
				}
				accepted.Add(1)
			}
		})
	}
	writers.Wait()
	return int(accepted.Load()), float64(accepted.Load()) / time.Since(start).Seconds()
}

func TestRelayThroughputBesideNtfy(t *testing.T) {
	for _, mailboxes := range []int{1, queueWriters} {
		t.Run(strconv.Itoa(mailboxes), func(t *testing.T) {
			ours, ntfy := startOurQueue(t, mailboxes), startNtfy(t)
			var ourRates, ntfyRates []float64
			total := 0
			for range queueRounds {
				accepted, rate := ours.flood(t, mailboxes)
				total, ourRates = total+accepted, append(ourRates, rate)
				_, rate = ntfy.flood(t, mailboxes)
				ntfyRates = append(ntfyRates, rate)
			}
			if stored := ours.stored(mailboxes); stored != total {
				t.Errorf("%d messages were accepted, and %d survived a kill", total, stored)
			}
			name := fmt.Sprintf("%d writers of 512 bytes, mailboxes: %d", queueWriters, mailboxes)
			harness.Figure(t, "relay, "+name, harness.Median(ourRates), "messages/s", harness.Target{})
			harness.Figure(t, "ntfy, "+name, harness.Median(ntfyRates), "messages/s", harness.Target{})
			harness.Figure(t, "relay over ntfy, "+name, harness.Median(ourRates)/harness.Median(ntfyRates), "times", harness.AtLeast(8))
		})
	}
}

// idleMegabytes returns the server's resident memory while idlePolls wait, and
// then shows that each one was waiting by sending it a message.
func (q queue) idleMegabytes(t *testing.T) float64 {
	conns := make([]queueConn, idlePolls)
	for i := range conns {
		conns[i] = dialQueue(t, q.address)
		_, err := conns[i].Write(q.poll(i))
		harness.Must(t, err)
	}
	time.Sleep(3 * time.Second) // Idleness is what is measured.
	resident := q.megabytes(t)

	publisher := dialQueue(t, q.address)
	for i, conn := range conns {
		harness.Must(t, publisher.exchange(q.publish(i), io.Discard))
		harness.Must(t, conn.SetDeadline(time.Now().Add(harness.Patience)))
		for line := ""; !strings.Contains(line, "sealed"); {
			var err error
			line, err = conn.answers.ReadString('\n')
			harness.Must(t, err)
		}
	}
	return resident
}

// megabytes returns the server's resident memory.
func (q queue) megabytes(t *testing.T) float64 {
	resident, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(q.Cmd.Process.Pid)).Output()
	harness.Must(t, err)
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(resident)), 64)
	harness.Must(t, err)
	return kibibytes * 1024 / 1e6
}

func TestRelayIdlePollsBesideNtfy(t *testing.T) {
	harness.Figure(t, "relay, resident with 1,000 idle long polls", startOurQueue(t, idlePolls).idleMegabytes(t), "MB", harness.AtMost(50))
	harness.Figure(t, "ntfy, resident with 1,000 idle subscriptions", startNtfy(t).idleMegabytes(t), "MB", harness.Target{})
}
