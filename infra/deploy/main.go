// Command deploy runs the relay in an AWS account, through the SAM CLI. The make
// targets in infra/aws.mk call it from the checkout's root, and docs/aws.md
// describes them. The account and region are the AWS SDK's usual ones.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/spf13/cobra"
)

// options are the flags, and the tool's surroundings.
type options struct {
	stack, template string
	keys            keyring
	apns            apnsOptions
	localStack      string
	confirm         string
	deleteData      bool

	// patience is how long a new deployment has to start answering.
	patience       time.Duration
	stdin          io.Reader
	stdout, stderr io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, options{patience: 90 * time.Second, stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr},
		os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "deploy:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, opts options, args []string) error {
	root := &cobra.Command{Use: "deploy", Short: "Run the relay on AWS", SilenceUsage: true, SilenceErrors: true}
	root.CompletionOptions.DisableDefaultCmd = true
	flags := root.PersistentFlags()
	flags.StringVar(&opts.stack, "stack", "agent-constitution", "the CloudFormation stack")
	flags.StringVar(&opts.template, "template", "template.yaml", "the SAM template")
	flags.StringVar((*string)(&opts.keys), "keys", defaultKeyring(), "the folder that holds relay keys")
	flags.StringVar(&opts.localStack, "localstack", "", "the address of LocalStack, if AWS_ENDPOINT_URL leads there")
	flags.StringVar(&opts.apns.keyFile, "apns-key", "", "an APNs signing key (.p8), for a native app")
	flags.StringVar(&opts.apns.keyID, "apns-key-id", "", "that key's id")
	flags.StringVar(&opts.apns.teamID, "apns-team-id", "", "the Apple team's id")
	flags.StringVar(&opts.apns.bundleID, "apns-bundle-id", "", "the app's bundle id")
	flags.StringVar(&opts.apns.environment, "apns-environment", "both", "production, sandbox or both")
	flags.StringVar(&opts.confirm, "confirm", "", "the stack's name, so as not to be asked for it")
	flags.BoolVar(&opts.deleteData, "delete-data", false, "have teardown delete the table too")

	add := func(use, short string, takes cobra.PositionalArgs, do func(*account, context.Context, []string) error) {
		root.AddCommand(&cobra.Command{Use: use, Short: short, Args: takes,
			RunE: func(_ *cobra.Command, args []string) error {
				a, err := connect(ctx, opts)
				if err != nil {
					return err
				}
				return do(a, ctx, args)
			}})
	}
	add("check [Parameter=value...]", "Check what deploy needs, and change nothing",
		cobra.ArbitraryArgs, (*account).check)
	add("deploy [Parameter=value...]", "Create or update the stack", cobra.ArbitraryArgs, (*account).deploy)
	add("rotate-key [Parameter=value...]", "Deploy with a new relay key", cobra.ArbitraryArgs, (*account).rotateKey)
	add("revoke-all", "Remove every channel", cobra.NoArgs, (*account).revokeAll)
	add("teardown", "Delete the stack", cobra.NoArgs, (*account).teardown)
	root.SetArgs(args)
	root.SetOut(opts.stdout)
	return root.Execute()
}

func (o options) notef(format string, args ...any) { fmt.Fprintf(o.stderr, format+"\n", args...) }

func (o options) printf(format string, args ...any) { fmt.Fprintf(o.stdout, format+"\n", args...) }
