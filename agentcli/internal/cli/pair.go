package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func pairCommand(e *env) *cobra.Command {
	var address string
	var force, move, add bool
	cmd := &cobra.Command{
		Use:     "pair CODE",
		Short:   "Pair this machine with the owner's phone",
		Example: "  agentcli pair CLAW-A1B2C3D4 --relay https://relay.example.com/prod",
		RunE: func(cmd *cobra.Command, args []string) error {
			// A code typed with spaces arrives as several arguments.
			code, err := channel.ParseCode(strings.Join(args, ""))
			if err != nil {
				return err
			}
			ctx, stop := interruptible(cmd.Context())
			defer stop()
			if add {
				return e.addDevice(ctx, code, address)
			}
			if err := e.pair(ctx, code, address, force); err != nil {
				return err
			}
			return e.offerRules(ctx, move, cmd.Flags().Changed("move-rules"))
		},
	}
	cmd.Flags().StringVar(&address, "relay", "", "the relay's address (default: the one that setup recorded)")
	cmd.Flags().BoolVar(&force, "force", false, "replace the present pairing, once the new one is confirmed")
	cmd.Flags().BoolVar(&move, "move-rules", false, "offer the rules in rules.toml to the phone, without asking")
	cmd.Flags().BoolVar(&add, "add", false, "pair a further device, which the owner has invited from the app")
	cmd.MarkFlagsMutuallyExclusive("add", "force")
	cmd.MarkFlagsMutuallyExclusive("add", "move-rules")
	return cmd
}

func (e *env) pair(ctx context.Context, code channel.Code, address string, force bool) error {
	home, err := e.home()
	if err != nil {
		return err
	}
	old, err := home.Pairing()
	switch {
	case err == nil && !force:
		return errors.New("this machine is already paired; add --force to replace the pairing, " +
			"or --add for a further device")
	case errors.Is(err, state.ErrNewer), err != nil && !errors.Is(err, state.ErrNotPaired) && !force:
		return err
	}
	relay, err := e.relayFor(address, old)
	if err != nil {
		return err
	}
	// A code is spent by trying it, so first make sure that the result can be kept.
	if err := home.CheckWritable(); err != nil {
		return err
	}
	creds, _, err := e.handshake(ctx, relay, code, false)
	if err != nil {
		return err
	}
	guests := guestsOf(old)
	pairing, err := home.SavePairing(creds, e.now())
	if err != nil {
		return err
	}
	name, _ := os.Hostname() // Only a suggestion for the owner.
	if err := pairing.Queue("hello", message.Hello{Name: name, Version: e.version}); err != nil {
		return err
	}
	// The hello goes first: the app picks the agent's first rules by its name.
	hello, cancel := context.WithTimeout(ctx, networkLimit)
	defer cancel()
	if err = pairing.Flush(hello); err == nil {
		err = e.heartbeat(ctx)
	}
	if err != nil {
		e.notef("The first heartbeat failed (%v). Run agentcli heartbeat to try again.", err)
	}
	if old != nil {
		sayGoodbye(ctx, old, guests...)
	}
	e.printf("Paired. The credentials are in %s.", home.SecretsPath())
	return nil
}

// offerRules offers to move the owner's rules file to the phone, which cannot loosen a file.
func (e *env) offerRules(ctx context.Context, move, chosen bool) error {
	g, err := e.gate()
	if err != nil {
		return err
	}
	file := g.OwnRules()
	if len(file.Rules) == 0 {
		return nil
	}
	e.printf("%d rules are in %s. They stay in force, and the phone cannot change them there.",
		len(file.Rules), file.Source.File)
	if !chosen && e.atTerminal() {
		answer, _ := e.readAnswer(ctx, "Move them to the phone? [Y/n] ") // No answer moves nothing.
		move = answer == "\n" || isYes(answer)
	}
	if !move {
		e.printf("To manage them on the phone, add them in the app and take them out of the file; " +
			"or pair with --move-rules.")
		return nil
	}
	if err := g.OfferRules(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, networkLimit)
	defer cancel()
	if err := g.Pairing.Flush(ctx); err != nil {
		e.notef("They go with the next heartbeat, since the relay did not take them: %v", err)
	}
	e.printf("Accept them in the app. Once the phone holds them, they are commented out of the file.")
	return nil
}

func (e *env) relayFor(address string, old *state.Pairing) (*channel.Relay, error) {
	config, err := e.config()
	if address = cmp.Or(address, config.Relay); address != "" {
		return channel.NewRelay(address)
	}
	if old != nil {
		return old.Relay(), nil
	}
	return nil, cmp.Or(err,
		errors.New("no relay is known; add --relay URL, or copy the whole command from the app's pairing screen"))
}

// handshake also reports whether the device was invited, which only a further device may be.
func (e *env) handshake(
	ctx context.Context, relay *channel.Relay, code channel.Code, further bool,
) (channel.Credentials, bool, error) {
	claiming, cancel := context.WithTimeout(ctx, networkLimit)
	defer cancel()
	pending, err := relay.Claim(claiming, code)
	if err != nil {
		return channel.Credentials{}, false, err
	}
	if pending.Guest && !further {
		return channel.Credentials{}, true,
			errors.New("this code is a further device's, which cannot be the owner's; " +
				"invite it again, and pair it with --add")
	}
	e.notef("Go back to the app on your phone to finish pairing. Waiting…")
	creds, err := pending.Wait(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("the app did not confirm within 5 minutes; open it, and tap Pair agent for a new code")
	}
	return creds, pending.Guest, err
}
