//go:build mounts

package relay

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/api/apitest"
)

// smallDisk returns a folder on a disk of its own, or "" once it has run the test again where there is one.
func smallDisk(t *testing.T) string {
	if dir := os.Getenv("SMALL_DISK"); dir != "" {
		return dir
	}
	cmd := exec.Command("unshare", "-rm", "sh", "-c", `mount -t tmpfs -o size=16m tmpfs "$SMALL_DISK" && exec "$@"`,
		"sh", os.Args[0], "-test.v", "-test.run", "^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "SMALL_DISK="+t.TempDir())
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()) {
		t.Fatalf("%v\n%s", err, out)
	}
	return ""
}

// fill pushes to three threads in turn, so that a page holds messages of each, until the relay refuses.
func fill(t *testing.T, agent apitest.End, sizes ...int) (accepted int) {
	for ; ; accepted++ {
		body := `{"a":"` + strings.Repeat("x", sizes[accepted%len(sizes)]) + `"}`
		if answer := agent.Push(fmt.Sprint("&ttl=60&thread=", accepted%3), body); answer.Code != 200 {
			if answer.Refused(503, "unavailable"); !strings.Contains(answer.Body.String(), "disk is full") {
				t.Fatal(answer.Body)
			}
			return accepted
		}
	}
}

func TestOnAFullDiskHealthSaysSoAndRemovalsMakeRoom(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	for _, sizes := range [][]int{{250_000}, {3000}, {100, 250_000, 9000, 70_000, 500}} {
		synctest.Test(t, func(t *testing.T) {
			dir := filepath.Join(disk, "data")
			t.Cleanup(func() { _ = os.RemoveAll(dir) })
			opts := Options{Dir: dir, Key: apitest.Key, PushRate: 1e6}
			r, client := open(t, opts)
			app, agent := client.Pair()
			app.Push("", "{}").OK()
			client.Do("GET", "/health", "", "").OK()
			accepted := fill(t, agent, sizes...)
			client.Do("GET", "/health", "", "").Refused(503, "disk_full")

			if err := r.Close(); err != nil {
				t.Fatal(err)
			}
			_, client = open(t, opts)
			app.Relay, agent.Relay = client, client
			client.Do("GET", "/health", "", "").Refused(503, "disk_full")
			for thread := range 3 {
				for query := fmt.Sprint("&thread=", thread); len(app.Items(query)) > 0; {
					items := app.Items(query)
					app.Ack(items...).OK()
					accepted -= len(items)
					// A sender that keeps trying takes all the room that it may.
					if thread == 0 {
						agent.Push("&thread=more&ttl=60", `{"a":"`+strings.Repeat("x", sizes[0])+`"}`)
					}
				}
			}
			if accepted != 0 {
				t.Fatalf("%d accepted messages were lost", accepted)
			}
			client.Do("GET", "/health", "", "").OK()

			if fill(t, agent, sizes...) < 10 {
				t.Fatal("the room that acks made was not used")
			}
			time.Sleep(2*sweepInterval + time.Second)
			client.Do("GET", "/health", "", "").OK()
			agent.Push("", "{}").OK()
		})
	}
}
