package rig

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// maxPayload is Lambda's limit on an event, and on its result.
const maxPayload = 6 << 20

// Invocation is one finished run of a function.
type Invocation struct {
	Function string
	Duration time.Duration
	// Cold is set if the duration includes starting the function's process.
	Cold bool
}

// Lambda keeps an emulator for each concurrent invocation, since one cannot take two.
type Lambda struct {
	emulator, bootstraps string
	runner               []string // what runs a bootstrap, if not the kernel
	environment          func(function string) []string
	limit                int

	mu                 sync.Mutex
	closed             bool
	all                []*instance
	idle               map[string][]*instance
	running, throttled int
	invocations        []Invocation
	log                bytes.Buffer
}

type instance struct {
	address string
	process *os.Process
	exited  chan struct{}
}

// Invocations returns those that have finished.
func (l *Lambda) Invocations() []Invocation {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.invocations)
}

// Load returns how many invocations are running, and how many were refused for lack of concurrency.
func (l *Lambda) Load() (running, throttled int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.running, l.throttled
}

// Log returns what the functions and their emulators have written.
func (l *Lambda) Log() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.log.String()
}

func (l *Lambda) complaints() string {
	return strings.Join(slices.DeleteFunc(strings.Split(l.Log(), "\n"), func(line string) bool {
		routine := func(mark string) bool { return strings.Contains(line, mark) }
		return slices.ContainsFunc([]string{`"level":"INFO"`, " RequestId: "}, routine)
	}), "\n")
}

// PeakMemory returns the most bytes that any of a function's processes has held
// resident. It reads /proc, so it works only on Linux.
func (l *Lambda) PeakMemory(function string) (peak int64, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, i := range l.idle[function] {
		lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", i.process.Pid))
		for _, list := range lists {
			children, _ := os.ReadFile(list) // A thread may have ended.
			for child := range strings.FieldsSeq(string(children)) {
				status, _ := os.ReadFile("/proc/" + child + "/status")
				_, rest, _ := strings.Cut(string(status), "VmHWM:")
				var kilobytes int64
				_, _ = fmt.Sscan(rest, &kilobytes)
				peak = max(peak, kilobytes<<10)
			}
		}
	}
	if peak == 0 {
		return 0, fmt.Errorf("/proc shows no idle process of %s", function)
	}
	return peak, nil
}

// Cool ends every idle process, so that the next invocations start cold.
func (l *Lambda) Cool() {
	l.mu.Lock()
	idle := l.idle
	l.idle = map[string][]*instance{}
	l.mu.Unlock()
	for _, instances := range idle {
		stop(instances...)
	}
}

func (l *Lambda) close() {
	l.mu.Lock()
	l.closed = true
	all := l.all
	l.mu.Unlock()
	stop(all...)
}

// stop interrupts emulators, each of which ends its function's process.
func stop(instances ...*instance) {
	for _, i := range instances {
		_ = i.process.Signal(os.Interrupt) // It may have exited.
	}
	for _, i := range instances {
		select {
		case <-i.exited:
		case <-time.After(5 * time.Second):
			_ = i.process.Kill()
			<-i.exited
		}
	}
}

// invoke returns a function's result, or nil if it was throttled or failed.
func (l *Lambda) invoke(function string, event []byte) []byte {
	i, admitted := l.admit(function)
	if !admitted {
		return nil
	}
	invocation := Invocation{Function: function, Cold: i == nil}
	var result []byte
	var err error
	if invocation.Cold {
		i, err = l.launch(function)
	}
	if err == nil {
		start := time.Now()
		result, err = i.invoke(event)
		invocation.Duration = time.Since(start)
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	l.running--
	if err != nil {
		fmt.Fprintf(&l.log, "%s failed: %v\n", function, err)
		return nil
	}
	l.idle[function], l.invocations = append(l.idle[function], i), append(l.invocations, invocation)
	return result
}

// admit takes one unit of concurrency, and a warm instance if there is one.
func (l *Lambda) admit(function string) (warm *instance, admitted bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.running >= l.limit {
		l.throttled++
		return nil, false
	}
	l.running++
	if idle := l.idle[function]; len(idle) > 0 {
		warm, l.idle[function] = idle[len(idle)-1], idle[:len(idle)-1]
	}
	return warm, true
}

func (i *instance) invoke(event []byte) ([]byte, error) {
	response, err := http.Post("http://"+i.address+"/2015-03-31/functions/function/invocations", "application/json",
		bytes.NewReader(event))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	result, err := io.ReadAll(response.Body)
	if err == nil && (response.StatusCode != http.StatusOK || len(result) > maxPayload ||
		!bytes.HasPrefix(result, []byte("{"))) {
		err = fmt.Errorf("the emulator answered %d with %d bytes: %.200s", response.StatusCode, len(result), result)
	}
	return result, err
}

// launch starts an emulator and waits for it to listen. It starts its function
// at the first invocation.
func (l *Lambda) launch(function string) (*instance, error) {
	port, portErr := harness.FreePort()
	runtimePort, err := harness.FreePort()
	if err := errors.Join(portErr, err); err != nil {
		return nil, err
	}
	address, runtimeAPI := "127.0.0.1:"+port, "127.0.0.1:"+runtimePort
	cmd := exec.Command(l.emulator, "--log-level", "error", "--runtime-interface-emulator-address", address,
		"--runtime-api-address", runtimeAPI)
	cmd.Args = slices.Concat(cmd.Args, l.runner, []string{filepath.Join(l.bootstraps, function, "bootstrap")})
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = l.environment(function), logWriter{l}, logWriter{l}, time.Second
	i := &instance{address: address, exited: make(chan struct{})}
	if err := l.start(cmd, i); err != nil {
		return nil, err
	}
	// It opens the two in either order, and a function that finds no runtime API exits.
	return i, errors.Join(i.awaitListening(address), i.awaitListening(runtimeAPI))
}

func (i *instance) awaitListening(address string) error {
	for deadline := time.Now().Add(harness.Patience); time.Now().Before(deadline); {
		if connection, err := net.Dial("tcp", address); err == nil {
			return connection.Close()
		}
		select {
		case <-i.exited:
			return errors.New("its emulator exited")
		case <-time.After(5 * time.Millisecond):
		}
	}
	return errors.New("its emulator did not listen")
}

func (l *Lambda) start(cmd *exec.Cmd, i *instance) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return errors.New("the rig has stopped")
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	i.process, l.all = cmd.Process, append(l.all, i)
	go func() {
		_ = cmd.Wait() // Its log says why.
		close(i.exited)
	}()
	return nil
}

type logWriter struct{ *Lambda }

func (w logWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.Write(p)
}
