package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/harden"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/prompt"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
	"github.com/agentconstitution/agent-constitution/shared/channel"
)

// doctorPatience allows for a cold start of the relay, and a few retries.
const doctorPatience = 8 * time.Second

func doctorCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the pairing, the relay, the rules and the hooks, and say how to fix each problem",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			home, err := e.home()
			if err != nil {
				return err
			}
			d := &doctor{env: e}
			in, err := e.installation()
			if err != nil {
				d.fail("setup", err.Error(), "")
			}
			d.noteProject(in)
			d.checkPairing(cmd.Context(), home, in)
			d.checkRules()
			d.checkSkill(in)
			d.checkHooks(in)
			d.checkMarkdown(in)
			if d.problems > 0 {
				e.printf("\nProblems found: %d", d.problems)
				return exitCode(1)
			}
			e.printf("\nNo problems found.")
			return nil
		},
	}
}

type doctor struct {
	*env
	problems int
	// policyFailed says that the pairing or its policy has been reported already.
	policyFailed bool
}

func (d *doctor) line(verdict, check, text string) {
	d.printf("%-5s %-15s %s", verdict, check, visible(text))
}

// fail reports a problem. The fix is "" for an error that says itself what to do.
func (d *doctor) fail(check, problem, fix string) {
	d.problems++
	d.policyFailed = d.policyFailed || check == "pairing" || check == "policy"
	d.line("FAIL", check, problem)
	if fix != "" {
		d.line("", "", "Fix: "+fix)
	}
}

// report prints the problems, or good if there are none.
func (d *doctor) report(check, good, subject string, problems []install.Problem) {
	for _, problem := range problems {
		d.fail(check, subject+problem.What, problem.Fix)
	}
	if len(problems) == 0 {
		d.line("ok", check, good)
	}
}

func (d *doctor) checkPairing(ctx context.Context, home state.Home, in install.Installation) {
	pairing, err := home.Pairing()
	if errors.Is(err, state.ErrNotPaired) {
		d.checkUnpaired(home, in)
		return
	}
	if err != nil {
		d.fail("pairing", err.Error(), "")
		return
	}
	d.line("ok", "pairing", "paired since "+pairing.Since.Local().Format(time.DateOnly))
	d.checkModes(home)
	// A heartbeat fetches the newest policy, and lets the app know of a broken hook at once.
	if d.checkRelay(ctx, pairing) {
		if err := d.heartbeat(ctx); err != nil {
			d.fail("heartbeat", err.Error(), "")
		}
	}
	held, err := d.policy(pairing).Load()
	if unusable, ok := errors.AsType[*policy.Error](err); ok {
		d.fail("policy", unusable.Err.Error(), unusable.Fix)
		return
	}
	if err != nil {
		d.fail("policy", err.Error(), "")
		return
	}
	d.line("ok", "policy", fmt.Sprintf("version %d, signed by the phone", held.Version))
	if held.Paused {
		d.line("warn", "policy", "the owner has paused this agent, so every tool call is denied")
	}
}

func (d *doctor) checkUnpaired(home state.Home, in install.Installation) {
	switch {
	case len(d.place().Files()) > 0:
		d.line("ok", "pairing", "none, so you answer on this computer")
		d.checkModes(home)
	case in.GuardOnly():
		d.line("ok", "pairing", "none, and Rule Guard needs none")
	default:
		d.fail("pairing", "this machine is not paired and has no rules file, so nothing is enforced",
			"tap Pair agent in the app and run the command that it shows, or run `agentcli init` for starter rules")
	}
}

// place returns the rules as a call made here would meet them.
func (d *doctor) place() *gate.Place {
	g, _ := d.gate() // It needs only the home, which is known by now.
	return g.At("", host.Event{})
}

// checkRules reports the rules files, and any rule that stops every call. checkPairing has the rest of the policy.
func (d *doctor) checkRules() {
	const check = "rules"
	place := d.place()
	for _, fault := range place.Rules().Faults {
		if fault.File != "" || !d.policyFailed {
			d.fail(check, fault.What+", so every tool call is denied", fault.Fix)
		}
	}
	for _, file := range place.Files() {
		if file.Err == nil {
			d.line("ok", check, fmt.Sprintf("%d in %s", len(file.Rules), file.Path))
		}
	}
	for _, warning := range place.Warnings() {
		d.line("warn", check, warning.Error())
	}
}

func (d *doctor) checkModes(home state.Home) {
	var problems []install.Problem
	for _, path := range []string{home.SecretsPath(), home.Path()} {
		if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 {
			problems = append(problems, install.Problem{
				What: fmt.Sprintf("%s has mode %04o, which lets other users in", path, info.Mode().Perm()),
				Fix:  fmt.Sprintf("run `chmod %o %s`", info.Mode().Perm()&0o700, toolcall.Quote(path)),
			})
		}
	}
	d.report("file modes", "the secrets and the state are private", "", problems)
}

func (d *doctor) checkRelay(ctx context.Context, pairing *state.Pairing) (reached bool) {
	ctx, cancel := context.WithTimeout(ctx, doctorPatience)
	defer cancel()
	relay := pairing.Relay()
	version, err := relay.Version(ctx)
	var hasDevice bool
	if err == nil {
		hasDevice, err = pairing.HasDevice(ctx)
	}
	switch {
	case errors.Is(err, channel.ErrRevoked):
		d.fail("relay", channel.ErrRevoked.Error(),
			"tap Pair agent in the app, and run the command that it shows with --force")
		return false
	case err != nil:
		d.fail("relay", err.Error(),
			"check that "+relay.URL()+" is running, and that this machine can reach it (HTTPS_PROXY is honoured)")
		return false
	}
	d.line("ok", "relay", fmt.Sprintf("%s, version %.40q", relay.URL(), version))
	if relay.Local() {
		d.line("warn", "relay", "it is on this machine, where the agent could change the app that it serves; "+
			"move it out of the agent's reach")
	}
	if hasDevice {
		d.line("ok", "notifications", "the phone has registered for them")
	} else {
		d.fail("notifications", "no device is registered, so requests wait unseen until the app is opened",
			"turn on notifications in the app's settings; on an iPhone, first add the app to the home screen")
	}
	return true
}

func (d *doctor) checkSkill(in install.Installation) {
	if in.GuardOnly() {
		return
	}
	workspace, err := d.meantWorkspace(in)
	switch {
	case in.Everywhere() && in.WorkspaceAround(workspace) == "":
		// The hooks that init installs need no skill.
	case err != nil:
		d.fail("skill", "nothing is installed",
			"run `agentcli setup` for one workspace, or `agentcli init` for every project")
	default:
		d.report("skill", "in order in "+workspace, "", install.InspectSkill(in, workspace))
	}
	for _, w := range in.Earlier() {
		d.line("warn", "setup",
			"an earlier version set up "+w+". Its files name a path of this machine, and hooks in a project "+
				"miss its subfolders and worktrees; run `agentcli setup --workspace "+toolcall.Quote(w)+"`")
	}
}

// noteProject has the folder that doctor runs in inspected, now and by later heartbeats.
func (d *doctor) noteProject(in install.Installation) {
	here, err := os.Getwd()
	if err == nil {
		err = in.NoteProject(here, d.now())
	}
	if err != nil {
		d.fail("this folder", "its settings were not checked: "+err.Error(),
			"correct that, and run `agentcli doctor` again")
	}
}

func (d *doctor) checkHooks(in install.Installation) {
	hooks := append(install.Inspect(in, d.now()), install.InspectHere(in)...)
	for _, hook := range hooks {
		subject := hook.Host + ", " + hook.Name + ": "
		d.report("hooks", subject+"in order", subject, hook.Problems)
	}
	here, _ := os.Getwd() // noteProject has reported any error.
	admins := d.checkHardening()
	for _, name := range in.NotCovering(here) {
		if !slices.Contains(admins, name) {
			d.line("warn", "hooks",
				name+" is set up for other folders, so nothing stops a tool call in this one; run `agentcli init`")
		}
	}
	if len(hooks) == 0 {
		d.line("warn", "hooks", "none, so nothing stops a tool call; run `agentcli init`")
	}
}

// checkHardening says what each hook of the admin's is worth, and returns their hosts.
func (d *doctor) checkHardening() (hosts []string) {
	const check = "hardening"
	admins, _ := harden.Root("").Inspect() // checkHooks has reported any error.
	for _, admin := range admins {
		hosts = append(hosts, admin.Host)
		switch {
		case len(admin.Problems) > 0:
		case !admin.Locked:
			d.line("warn", check,
				admin.Host+": this user can change "+admin.Path+" or "+harden.Dir+"; run the agent as one who cannot")
		case admin.Sandbox:
			d.line("ok", check, admin.Host+": the hooks and the sandbox are required")
		default:
			d.line("ok", check, admin.Host+": the hooks are required, but no sandbox is")
		}
	}
	if self, err := ownPath(); err == nil && len(admins) > 0 && harden.Root("").Outdated(self) {
		d.line("warn", check, "the admin's copy of agentcli is another than this one; run `sudo agentcli harden`")
	}
	return hosts
}

func (d *doctor) checkMarkdown(in install.Installation) {
	const check = "Markdown rules"
	settings := in.GuardSettings()
	switch rules := prompt.ReadRules(settings); {
	case rules.Outcome == prompt.Injected:
		d.line("ok", check, fmt.Sprintf("%d active in %s", rules.Count, settings.RulesPath))
	case rules.Outcome == prompt.NoActiveRules, rules.Outcome == prompt.MissingFile && !in.GuardOnly():
		d.line("ok", check, "none in "+settings.RulesPath)
	default:
		d.fail(check, rules.Cause, "")
	}
}
