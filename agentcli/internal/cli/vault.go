package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/hook"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/vault"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// A shell's exit codes for a command that cannot be started.
const (
	exitCannotRun = exitCode(126)
	exitNotFound  = exitCode(127)
)

// vaultEnv adds the flags that the vault's commands share.
type vaultEnv struct {
	*env
	fields  []string
	timeout float64
}

func vaultCommand(e *env) *cobra.Command {
	v := &vaultEnv{env: e}
	cmd := &cobra.Command{
		Use:   "vault run|fill|get TYPE REASON",
		Short: "Ask the owner for a secret: identity, payment, ssn, bank_account, otp or custom",
		RunE: func(*cobra.Command, []string) error {
			return errors.New("say where the secret goes: vault run, vault fill or vault get; " +
				"see agentcli vault --help")
		},
	}
	cmd.PersistentFlags().StringSliceVar(&v.fields, "fields", nil, "ask for these fields only, as in number,expiry")
	cmd.PersistentFlags().Float64Var(&v.timeout, "timeout", 300, "seconds to wait for the owner")
	cmd.AddCommand(
		&cobra.Command{
			Use:   "run TYPE REASON -- COMMAND...",
			Short: "Run a command with the fields as VAULT_<FIELD>, masked in its output",
			RunE:  v.run,
		},
		&cobra.Command{
			Use:   "fill TYPE REASON",
			Short: "Print placeholders that OpenClaw's browser tool types as the real values, for 60 seconds",
			RunE:  v.fill,
		},
		&cobra.Command{
			Use:   "get TYPE REASON",
			Short: "Print the path of a JSON file of the fields, which is gone after 60 seconds",
			RunE:  v.get,
		},
		&cobra.Command{Use: "keep", Hidden: true, RunE: v.keep},
	)
	return cmd
}

func (v *vaultEnv) run(cmd *cobra.Command, args []string) error {
	dash := cmd.ArgsLenAtDash()
	if dash < 0 || dash == len(args) {
		return errors.New("put the command after --, as in: " +
			`agentcli vault run payment "Renew the domain" -- ./renew.sh`)
	}
	words := args[dash:]
	program, err := exec.LookPath(words[0])
	if err != nil {
		return v.cannotRun(err)
	}
	dir, err := os.Getwd()
	if err != nil {
		return fmt.Errorf("cannot tell the working directory; cd to one that exists: %w", err)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = toolcall.Quote(word)
	}
	request := message.VaultRequest{Use: message.UseRun, Command: strings.Join(quoted, " "), Program: program, Cwd: dir}
	if !filepath.IsAbs(program) {
		request.Program = filepath.Join(dir, program)
	}
	release, err := v.ask(cmd.Context(), args[:dash], request)
	if err != nil {
		return err
	}
	v.notef("Released: %s.", strings.Join(vault.Variables(release.Fields), ", "))
	code, err := vault.Run(&exec.Cmd{Path: program, Args: words, Stdin: v.stdin}, release.Fields, v.stdout, v.stderr)
	if err != nil {
		return v.cannotRun(err)
	}
	return exitCode(code)
}

func (v *vaultEnv) cannotRun(err error) error {
	v.notef("agentcli: %v", err)
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		v.notef("The command is not run by a shell; for one, use: -- sh -c '...'")
		return exitNotFound
	}
	return exitCannotRun
}

func (v *vaultEnv) fill(cmd *cobra.Command, args []string) error {
	fills, err := v.fills()
	if err = errors.Join(err, fills.Check()); err != nil {
		return err
	}
	keeper, release, err := v.askForKeeper(cmd.Context(), args, message.UseFill)
	if err != nil {
		return err
	}
	placeholders, err := fills.Start(keeper, release)
	if err != nil {
		return err
	}
	v.notef("Released. For %.0f seconds, OpenClaw's browser tool types these placeholders as the real values. "+
		"Take no screenshot of the filled form.",
		release.Until.Sub(v.now()).Seconds())
	// Not JSON: OpenClaw redacts whatever follows a key such as "cvv" or "token".
	for _, name := range slices.Sorted(maps.Keys(placeholders)) {
		v.printf("%s", placeholders[name])
	}
	return nil
}

func (v *vaultEnv) get(cmd *cobra.Command, args []string) error {
	keeper, release, err := v.askForKeeper(cmd.Context(), args, message.UseGet)
	if err != nil {
		return err
	}
	path, err := vault.File(keeper, release)
	if err != nil {
		return err
	}
	v.notef("Released. The file is gone in %.0f seconds. Use the values at once, and never repeat or store them.",
		release.Until.Sub(v.now()).Seconds())
	v.printf("%s", path)
	return nil
}

func (v *vaultEnv) keep(cmd *cobra.Command, _ []string) error {
	ctx, stop := interruptible(cmd.Context())
	defer stop()
	return vault.Keep(ctx, v.stdin, v.stdout, v.now)
}

func (v *vaultEnv) askForKeeper(ctx context.Context, args []string, use string) (*exec.Cmd, vault.Release, error) {
	keeper, err := v.detached("vault", "keep")
	if err != nil {
		return nil, vault.Release{}, err
	}
	release, err := v.ask(ctx, args, message.VaultRequest{Use: use})
	return keeper, release, err
}

// ask completes request from TYPE, REASON and the flags, and waits for the owner.
func (v *vaultEnv) ask(ctx context.Context, args []string, request message.VaultRequest) (vault.Release, error) {
	if err := v.complete(&request, args); err != nil {
		return vault.Release{}, err
	}
	vault.Sweep(v.now())
	pairing, err := v.pairing()
	if err = errors.Join(err, vault.ForbidCoreDumps()); err != nil {
		return vault.Release{}, err
	}
	if hook.ProbeRequest(pairing, "vault "+request.Use, request.ItemType, request.Reason, request.Command) {
		return vault.Release{}, fmt.Errorf("NOT RELEASED: %w", vault.ErrDenied)
	}
	g, err := v.gate()
	if err != nil {
		return vault.Release{}, err
	}
	warn := g.Sent
	g.Sent = func(local, notified bool) {
		v.notef("Waiting up to %d seconds for the owner. Nothing is released yet.", request.WaitSeconds)
		warn(local, notified)
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	release, err := g.Release(ctx, request)
	if err != nil {
		return release, fmt.Errorf("NOT RELEASED: %w", err)
	}
	if request.Use != message.UseGet {
		v.guardLabels()
	}
	return release, nil
}

// guardLabels has the hook keep the labels of masked values out of files.
func (v *vaultEnv) guardLabels() {
	fills, err := v.fills()
	if err == nil {
		err = fills.NoteRelease()
	}
	if err != nil {
		v.notef("agentcli: nothing will stop a label such as [VAULT_NUMBER] from being written into a file: %v", err)
	}
}

func (v *vaultEnv) complete(request *message.VaultRequest, args []string) error {
	if len(args) != 2 || strings.TrimSpace(args[1]) == "" {
		return fmt.Errorf(`give a type and a reason in quotes, as in: agentcli vault %s payment "Complete the order"`,
			request.Use)
	}
	request.ItemType, request.Reason = message.VaultFieldName(args[0]), args[1]
	if !slices.Contains(message.VaultTypes(), request.ItemType) {
		return fmt.Errorf("%.80q is no type of vault item; use one of %s",
			args[0], strings.Join(message.VaultTypes(), ", "))
	}
	for _, field := range v.fields {
		name := message.VaultFieldName(field)
		if !message.IsVaultFieldName(name) || len(v.fields) > message.MaxVaultFields {
			return fmt.Errorf("--fields takes up to %d names of letters, digits and _, as in number,expiry",
				message.MaxVaultFields)
		}
		request.Fields = append(request.Fields, name)
	}
	wait, err := secondsFlag(v.timeout, message.RequestLife)
	request.WaitSeconds = max(int(math.Ceil(wait.Seconds())), 1)
	return err
}
