// Package mcp gates a stdio MCP server for a client that has no hooks. It holds
// each tools/call for the gate, and passes every other line through untouched.
package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
)

const (
	// maxHeld is how many calls may be before the gate at once.
	maxHeld = 100
	// keepOrder is how long the next line waits for a call's verdict, so that
	// calls which nobody is asked about reach the server in order.
	keepOrder     = 50 * time.Millisecond
	progressEvery = 5 * time.Second
)

// A Call is one tools/call.
type Call struct {
	// Server is the server's name, and Tool its own name for the tool.
	Server, Tool string
	Arguments    json.RawMessage
	// Patient says that the client takes reports of progress.
	Patient bool
	// Waits is to be called if the call may now wait for the owner. It returns
	// a context that also ends when the client leaves.
	Waits func(context.Context) (context.Context, context.CancelFunc)
}

// A Proxy stands between one client and one server.
type Proxy struct {
	// Name is the server's. If it is "", the one that the server gives is taken, or else Fallback.
	Name, Fallback string
	// Decide may be called for several calls at once. Its context ends if the client cancels.
	Decide func(context.Context, Call) host.Reply

	client, server lineWriter
	reportedName   atomic.Pointer[string]
	calls          sync.WaitGroup

	mu   sync.Mutex
	held map[string]context.CancelFunc
}

// A lineWriter keeps the lines of several writers apart.
type lineWriter struct {
	mu sync.Mutex
	w  io.Writer
}

// write drops a line whose reader has gone. The end of the other stream says so.
func (l *lineWriter) write(line []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = l.w.Write(line)
}

func (l *lineWriter) send(message any) {
	line, _ := json.Marshal(message) // It holds only text and JSON that was read.
	l.write(append(line, '\n'))
}

// Run passes lines both ways until the server's output ends. When the client's
// ends, the calls that wait are given up and toServer is closed.
func (p *Proxy) Run(
	ctx context.Context, fromClient io.Reader, toClient io.Writer, fromServer io.Reader, toServer io.WriteCloser,
) {
	p.client.w, p.server.w, p.held = toClient, toServer, map[string]context.CancelFunc{}
	present, leave := context.WithCancel(ctx)
	go func() {
		p.readClient(ctx, present, fromClient)
		leave()
		p.calls.Wait()
		_ = toServer.Close()
	}()
	for lines := bufio.NewReaderSize(fromServer, 64<<10); ; {
		line, err := lines.ReadBytes('\n')
		p.noteName(line)
		if p.client.write(line); err != nil {
			break
		}
	}
	leave()
	// The cards of the calls that waited are withdrawn first.
	for deadline := time.Now().Add(2 * time.Second); p.holding() > 0 && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
}

func (p *Proxy) holding() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.held)
}

// noteName takes the server's name from its answer to initialize.
func (p *Proxy) noteName(line []byte) {
	if p.Name != "" || p.reportedName.Load() != nil || !bytes.Contains(line, []byte(`"serverInfo"`)) {
		return
	}
	var answer struct {
		Result struct{ ServerInfo struct{ Name string } }
	}
	if json.Unmarshal(line, &answer) == nil && answer.Result.ServerInfo.Name != "" {
		name := fmt.Sprintf("%.100s", answer.Result.ServerInfo.Name)
		p.reportedName.Store(&name)
	}
}

func (p *Proxy) name() string {
	if reported := p.reportedName.Load(); reported != nil {
		return *reported
	}
	return cmp.Or(p.Name, p.Fallback)
}

func (p *Proxy) readClient(ctx, present context.Context, from io.Reader) {
	lines := plainfile.NewLines(from, host.MaxEventSize)
	for lines.Next() {
		switch line := lines.Bytes(); {
		case lines.TooLong():
			why := fmt.Sprintf("the line is over %d MiB", host.MaxEventSize>>20)
			p.client.send(errorReply(nil, &refusal{codeInvalid, why}))
		case len(bytes.TrimSpace(line)) > 0:
			p.take(ctx, present, line)
		}
	}
}

// take deals with one of the client's lines.
func (p *Proxy) take(ctx, present context.Context, line []byte) {
	requests, batch, refused := read(line)
	switch {
	case refused != nil:
		p.client.send(errorReply(nil, refused))
	case batch && slices.ContainsFunc(requests, request.isCall):
		var replies []object
		for _, r := range requests {
			if r.ID != nil && r.Method != "" {
				const why = "a batch may not hold a tools/call: send each by itself"
				replies = append(replies, errorReply(r.ID, &refusal{codeInvalid, why}))
			}
		}
		if len(replies) > 0 {
			p.client.send(replies)
		}
	case !batch && requests[0].isCall():
		p.hold(ctx, present, requests[0], bytes.Clone(line))
	default:
		held := false
		for _, r := range requests {
			held = r.Method == methodCancel && p.cancel(r) || held
		}
		if !held || batch {
			p.server.write(line)
		}
	}
}

// cancel reports whether the call that a notification cancels was still held.
func (p *Proxy) cancel(r request) bool {
	var params struct{ RequestID json.RawMessage }
	if json.Unmarshal(r.Params, &params) != nil {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	cancel, held := p.held[idKey(params.RequestID)]
	if held {
		cancel()
	}
	return held
}

// hold puts a call before the gate, and returns without waiting for the owner.
func (p *Proxy) hold(ctx, present context.Context, r request, line []byte) {
	if r.ID == nil {
		return // A call with no id could not be told of its denial.
	}
	params, refused := r.call()
	ctx, cancel := context.WithCancel(ctx)
	if refused == nil {
		refused = p.admit(idKey(r.ID), cancel)
	}
	if refused != nil {
		cancel()
		p.client.send(errorReply(r.ID, refused))
		return
	}
	settled := make(chan struct{})
	p.calls.Go(func() {
		defer cancel()
		defer close(settled)
		stopReports := p.reportProgress(params.Meta.ProgressToken)
		reply := p.Decide(ctx, Call{
			Server: p.name(), Tool: params.Name, Arguments: params.Arguments, Patient: params.Meta.ProgressToken != nil,
			Waits: func(ctx context.Context) (context.Context, context.CancelFunc) {
				ctx, cancel := context.WithCancel(ctx)
				stop := context.AfterFunc(present, cancel)
				return ctx, func() { stop(); cancel() }
			},
		})
		stopReports()
		// Under the lock, a cancellation either stops the call or follows it to the server.
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.held, idKey(r.ID))
		switch {
		case ctx.Err() != nil:
		case reply.Decision == host.Pass || reply.Decision == host.Approve:
			p.server.write(line)
		default:
			p.client.send(denial(r.ID, reply.Reason))
		}
	})
	select {
	case <-settled:
	case <-time.After(keepOrder):
	}
}

func (p *Proxy) admit(id string, cancel context.CancelFunc) *refusal {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, taken := p.held[id]; taken || len(p.held) >= maxHeld {
		return &refusal{codeInvalid, fmt.Sprintf("a call with this id waits already, or %d calls do", maxHeld)}
	}
	p.held[id] = cancel
	return nil
}

// reportProgress tells a client that asked for it that its call still waits. No report follows stop.
func (p *Proxy) reportProgress(token json.RawMessage) (stop func()) {
	if token == nil {
		return func() {}
	}
	done := make(chan struct{})
	go func() {
		for count, pause := 1, 10*keepOrder; ; count, pause = count+1, progressEvery {
			select {
			case <-done:
				return
			case <-time.After(pause):
				p.client.send(progress(token, count))
			}
		}
	}()
	return func() { done <- struct{}{} }
}
