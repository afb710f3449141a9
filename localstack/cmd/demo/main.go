// Command demo shows the main job on one machine: it starts a relay and a
// scratch agent, pairs them with the app in a browser, and asks for one
// approval. With no terminal, testphone plays the phone. All that it writes is
// in a temporary folder, which it removes.
package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

type demo struct {
	bin, home, key, relay string
	started               []*exec.Cmd
}

func run(ctx context.Context) (err error) {
	if len(os.Args) != 2 {
		return errors.New("run make demo")
	}
	d := &demo{key: rand.Text() + rand.Text()}
	if d.bin, err = filepath.Abs(os.Args[1]); err != nil {
		return err
	}
	if d.home, err = os.MkdirTemp("", "agent-constitution-demo"); err != nil {
		return err
	}
	defer d.cleanUp()

	line, err := d.start(d.command(ctx, "relay", "--listen", "127.0.0.1:0", "--data", "relay"))
	if err != nil {
		return err
	}
	d.relay = strings.Replace(strings.TrimPrefix(line, "listening on "), "127.0.0.1", "localhost", 1)
	fmt.Printf("\nA relay is running. The app is at:\n\n    %s/#key=%s\n\n", d.relay, d.key)
	if term.IsTerminal(int(os.Stdin.Fd())) {
		return d.withPerson(ctx)
	}
	return d.withTestphone(ctx)
}

func (d *demo) withPerson(ctx context.Context) error {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for input := bufio.NewScanner(os.Stdin); input.Scan(); {
			lines <- input.Text()
		}
	}()
	prompt := func(text string) (line string, ok bool) {
		fmt.Print(text)
		select {
		case line, ok = <-lines:
		case <-ctx.Done():
		}
		return line, ok
	}

	fmt.Println("Open that link in a browser on this machine, and follow it to Pair agent.")
	for paired := false; !paired; {
		line, ok := prompt("Paste the code, or the whole command: ")
		if !ok {
			return errors.New("stopped before pairing")
		}
		code, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "agentcli pair"), "--relay")
		paired = d.agent(ctx, "pair", code, "--relay", d.relay) == nil
	}
	for again := true; again; {
		fmt.Println("\nThe agent asks before sending an email. Answer in the app.")
		_ = d.ask(ctx) // A denial is as good an end as an approval, and agentcli has said which it was.
		_, again = prompt("\nPress Enter to be asked again, or Ctrl-C to end the demo. ")
	}
	fmt.Println()
	return nil
}

func (d *demo) withTestphone(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	fmt.Println("There is no terminal, so testphone plays the phone.")
	pairing := d.command(ctx, "testphone", "--dir", "phone", "pair", "--relay", d.relay, "--key", d.key)
	code, err := d.start(pairing)
	if err != nil {
		return err
	}
	fmt.Println("The phone shows", code)
	if err := d.agent(ctx, "pair", code, "--relay", d.relay); err != nil {
		return err
	}
	if err := pairing.Wait(); err != nil {
		return err
	}
	answering := d.command(ctx, "testphone", "--dir", "phone", "answer", "approve", "--count", "1")
	if err := answering.Start(); err != nil {
		return err
	}
	d.started = append(d.started, answering)
	return d.ask(ctx)
}

func (d *demo) ask(ctx context.Context) error {
	return d.agent(ctx, "check", "--timeout", "600", "--rule", "Ask before sending work emails",
		"--action", "Send the weekly update to team@example.com", "--reason", "It is Friday, and the update is due")
}

func (d *demo) agent(ctx context.Context, args ...string) error {
	cmd := d.command(ctx, "agentcli", args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}

// command passes on nothing of the user's environment.
func (d *demo) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(d.bin, program), args...)
	cmd.Dir, cmd.Env = d.home, []string{"HOME=" + d.home, "RELAY_KEY=" + d.key}
	return cmd
}

// start returns the first line that cmd prints, and leaves it running.
func (d *demo) start(cmd *exec.Cmd) (string, error) {
	var said strings.Builder
	cmd.Stderr = &said
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	d.started = append(d.started, cmd)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		err = cmd.Wait()
		return "", fmt.Errorf("%s ended early (%w): %s", cmd.Path, err, said.String())
	}
	return strings.TrimSpace(line), nil
}

func (d *demo) cleanUp() {
	for _, cmd := range d.started {
		_ = cmd.Process.Kill() // It may have ended by itself.
		_ = cmd.Wait()
	}
	_ = os.RemoveAll(d.home)
}
