// Command relay runs the whole relay, and serves the phone app, in one process.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/shared/relay"
)

// version is set by the linker.
var version = "dev"

func main() {
	// go install records the module's version.
	if build, ok := debug.ReadBuildInfo(); ok && version == "dev" && strings.HasPrefix(build.Main.Version, "v") {
		version = build.Main.Version
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := command().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "relay:", err)
		os.Exit(1)
	}
}

// settings are the command line and the environment.
type settings struct {
	listen, data, key string
	pushRate          int
	dailyBytes        int64
	tlsCert, tlsKey   string
	publicURL         string
	behindProxy       bool
}

func command() *cobra.Command {
	var s settings
	cmd := &cobra.Command{
		Use:   "relay",
		Short: "Carry messages between agents and their owner's phone",
		Long: "Carry sealed messages between agents and their owner's phone, and serve the phone app.\n\n" +
			"The relay key is $RELAY_KEY. Without it, one is made at first start, kept in the data\n" +
			"directory and shown in a setup link.",
		Version:       version,
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s.key = os.Getenv("RELAY_KEY")
			return serve(cmd.Context(), s, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&s.listen, "listen", "127.0.0.1:8787", "`ADDRESS` to listen on; port 0 picks a free one")
	flags.StringVar(&s.data, "data", "data", "`DIR` for the queue and the keys")
	flags.IntVar(&s.pushRate, "push-rate", relay.DefaultPushRate,
		"pushes allowed to each end of a channel, `PER_MINUTE`")
	flags.Int64Var(&s.dailyBytes, "daily-bytes", relay.DefaultDailyBytes,
		"`N` bytes a day for each end of a channel; past it, only small messages pass")
	flags.StringVar(&s.tlsCert, "tls-cert", "",
		"PEM `FILE` of the certificate chain, to serve HTTPS; read again when it changes")
	flags.StringVar(&s.tlsKey, "tls-key", "", "PEM `FILE` of the certificate's private key")
	flags.StringVar(&s.publicURL, "url", "", "the `URL` at which phones reach the relay, with any base path")
	flags.BoolVar(&s.behindProxy, "behind-proxy", false, "take the client's address from the end of X-Forwarded-For")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

// check returns the base path that --url names.
func (s settings) check() (basePath string, err error) {
	if s.pushRate < 1 {
		return "", errors.New("--push-rate must be at least 1")
	}
	if s.dailyBytes < 1 {
		return "", errors.New("--daily-bytes must be at least 1")
	}
	if s.publicURL == "" {
		return "", nil
	}
	public, err := url.Parse(s.publicURL)
	if err != nil || public.Host == "" || public.Scheme != "https" && public.Scheme != "http" ||
		strings.ContainsAny(s.publicURL, "?#") {
		return "", errors.New("--url must look like https://relay.example.com or https://example.com/relay")
	}
	return strings.TrimRight(public.Path, "/"), nil
}
