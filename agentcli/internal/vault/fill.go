package vault

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/openclaw"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// ScrubFor is how long results are still scrubbed after filling has ended, since
// the page goes on showing what was typed.
const ScrubFor = 15 * time.Minute

const (
	idLength = 8
	// maxSocketPath is the shortest limit among the systems that agentcli runs on.
	maxSocketPath = 103
	// queryLimit is below the time that the plugin gives a result's hook.
	queryLimit = 10 * time.Second
)

// What the hook asks of a keeper, which answers with the edited document alone.
const (
	opFill  = "fill"
	opScrub = "scrub"
)

type query struct {
	Op       string          `json:"op"`
	Document json.RawMessage `json:"document"`
}

// Fills is the folder that holds a socket for each fill's keeper. It exists only
// while there is one, so that other tool calls pay a single system call.
type Fills string

// Check fails if Start could not work, which is better known before the owner is asked.
func (f Fills) Check() error {
	if len(f)+1+idLength > maxSocketPath {
		return fmt.Errorf("%s is too long a path to hold a socket; use a shorter HOME, or agentcli vault run", f)
	}
	return nil
}

// Start hands the release to keeper, and returns each field's placeholder.
func (f Fills) Start(keeper *exec.Cmd, release Release) (map[string]string, error) {
	socket, err := handOver(keeper, message.UseFill, string(f), release)
	if err != nil {
		return nil, err
	}
	placeholders := map[string]string{}
	for name := range fillable(release.Fields) {
		placeholders[name] = placeholder(filepath.Base(socket), name)
	}
	return placeholders, nil
}

// Fill returns a call's parameters with values in place of placeholders, or nil
// to leave them alone. On an error the call must not run.
func (f Fills) Fill(tool string, params json.RawMessage) (json.RawMessage, error) {
	if tool != openclaw.BrowserTool || leftover(params) == nil {
		return nil, nil
	}
	sockets, err := f.sockets()
	for _, socket := range sockets {
		// A keeper that does not answer leaves its placeholders, which are refused below.
		if filled, err := consult(socket, opFill, params); err == nil {
			params = filled
		}
	}
	if err := errors.Join(err, leftover(params)); err != nil {
		return nil, err
	}
	return params, nil
}

// Scrub returns a tool's result without the values of any recent fill, or nil
// if there is none. On an error the result must be withheld.
func (f Fills) Scrub(tool string, result json.RawMessage, now time.Time) (scrubbed json.RawMessage, err error) {
	sockets, err := f.sockets()
	if err != nil || len(result) == 0 {
		return nil, err
	}
	for _, socket := range sockets {
		clean, err := consult(socket, opScrub, result)
		switch {
		case err == nil:
			result, scrubbed = clean, clean
		case errors.Is(err, fs.ErrNotExist):
		case !state.Within(socket, now, message.ReleaseLife+ScrubFor):
			removeSocket(socket)
		case !errors.Is(err, syscall.ECONNREFUSED):
			return nil, fmt.Errorf("it could not be checked for vault values; try again: %w", err)
		case openclaw.MayShowPage(tool):
			return nil, fmt.Errorf("the process that hides filled vault values was killed, "+
				"and the page may still show them; "+
				"tell the user, who can close the page and delete %s, or wait %.0f minutes",
				socket, (message.ReleaseLife + ScrubFor).Minutes())
		}
	}
	return scrubbed, nil
}

func (f Fills) sockets() ([]string, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot look for vault fills; check the folder's owner and mode: %w", err)
	}
	var sockets []string
	for _, entry := range entries {
		if entry.Type() == fs.ModeSocket {
			sockets = append(sockets, filepath.Join(string(f), entry.Name()))
		}
	}
	return sockets, nil
}

func consult(socket, op string, document json.RawMessage) (edited json.RawMessage, err error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	deadline := time.Now().Add(queryLimit)
	if err := errors.Join(conn.SetDeadline(deadline), json.NewEncoder(conn).Encode(query{op, document})); err != nil {
		return nil, err
	}
	err = json.NewDecoder(conn).Decode(&edited)
	return edited, err
}

// keepFill serves a release from memory. If ctx ends early the socket stays, to
// tell the hook that a page may show values which nothing hides any more.
func keepFill(ctx context.Context, j job, life lifetime, ready func(path string) error) error {
	id := strings.ToLower(rand.Text()[:idLength])
	socket := filepath.Join(j.Dir, id)
	listener, err := listen(socket)
	if err != nil {
		return fmt.Errorf("cannot open a socket; check that %s is writable: %w", filepath.Dir(j.Dir), err)
	}
	var serving sync.WaitGroup
	defer serving.Wait()
	defer listener.Close()
	f := newForm(id, j.Fields)
	serving.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			serving.Go(func() { f.serve(conn, life) })
		}
	})
	if err = ready(socket); err != nil || life.wait(ctx, ScrubFor) {
		removeSocket(socket)
	}
	return err
}

func listen(socket string) (*net.UnixListener, error) {
	for attempt := 1; ; attempt++ {
		if err := os.MkdirAll(filepath.Dir(socket), 0o700); err != nil {
			return nil, err
		}
		listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
		if errors.Is(err, fs.ErrNotExist) && attempt < 3 {
			continue // Another keeper has just ended, and taken the folder with it.
		}
		if err == nil {
			err = os.Chmod(socket, 0o600)
		}
		if err != nil {
			return nil, err
		}
		listener.SetUnlinkOnClose(false)
		return listener, nil
	}
}

func removeSocket(socket string) {
	_ = os.Remove(socket)               // If it stays, a later hook removes it.
	_ = os.Remove(filepath.Dir(socket)) // This fails while other fills need the folder.
}

// serve answers one query. Whatever it cannot answer it hangs up on, which the hook takes as a refusal.
func (f form) serve(conn net.Conn, life lifetime) {
	defer conn.Close()
	var q query
	if conn.SetDeadline(time.Now().Add(queryLimit)) != nil ||
		json.NewDecoder(io.LimitReader(conn, 2*host.MaxEventSize)).Decode(&q) != nil {
		return
	}
	edit := f.scrub
	switch {
	case q.Op == opFill && life.left() > 0:
		edit = f.fill
	case q.Op != opScrub:
		return
	}
	if edited, err := edit(q.Document); err == nil {
		_, _ = conn.Write(edited)
	}
}
