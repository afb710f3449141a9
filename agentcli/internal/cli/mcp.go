package cli

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/hook"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/mcp"
	"github.com/agentconstitution/agent-constitution/shared/channel"
)

func mcpCommand(e *env) *cobra.Command {
	var name string
	var timeout float64
	cmd := &cobra.Command{
		Use:     "mcp [--name NAME] -- SERVER [ARG]...",
		Short:   "Run a stdio MCP server behind the gate, for a client that has no hooks",
		Example: "  agentcli mcp -- npx -y @modelcontextprotocol/server-filesystem ~/Documents",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			// The gate finds what an agent runs this way by the dashes.
			if len(args) == 0 || cmd.ArgsLenAtDash() != 0 {
				return errors.New("put the server's command after --, as in: agentcli mcp -- my-server --stdio")
			}
			h := hook.Hook{Open: e.gate, Hold: gate.Hold{Wait: -1}}
			if cmd.Flags().Changed("timeout") {
				if h.Hold.Wait, err = secondsFlag(timeout, time.Hour); err != nil {
					return err
				}
			}
			proxy := &mcp.Proxy{Name: name, Fallback: filepath.Base(args[0]), Decide: mcp.Through(h, channel.NewID())}
			return e.serveMCP(cmd.Context(), proxy, args)
		},
	}
	cmd.Flags().StringVar(&name, "name", "",
		"the server's name, by which its tools are understood (default: the one that it gives)")
	cmd.Flags().Float64Var(&timeout, "timeout", 0,
		"seconds to wait for the owner (default 270 for a client that takes progress, or else 50)")
	return cmd
}

// serveMCP ends when the server does, and with its exit code.
func (e *env) serveMCP(ctx context.Context, proxy *mcp.Proxy, args []string) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	server := exec.CommandContext(ctx, args[0], args[1:]...)
	server.Stderr = e.stderr
	server.Cancel, server.WaitDelay = func() error { return server.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	toServer, inErr := server.StdinPipe()
	fromServer, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := server.Start(); err != nil {
		return fmt.Errorf("cannot start the server; give its full path: %w", err)
	}
	// A child of the server may keep its output open after a signal.
	defer context.AfterFunc(ctx, func() { _ = fromServer.Close() })()
	proxy.Run(ctx, e.stdin, e.stdout, fromServer, toServer)
	err := server.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exitCode(max(exit.ExitCode(), 1))
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}
