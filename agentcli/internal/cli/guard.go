package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/install"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/prompt"
)

func guardCommand(e *env) *cobra.Command {
	var (
		given      prompt.Settings
		fromPlugin string
		asJSON     bool
	)
	cmd := &cobra.Command{
		Use:   "guard",
		Short: "Print the active Markdown rules; needs no pairing and no network",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			in, _ := e.installation() // Without the record, the defaults apply.
			settings, err := guardSettings(in, fromPlugin)
			if err != nil {
				return err
			}
			override := func(flag string, setting *string, value string) {
				if cmd.Flags().Changed(flag) {
					*setting = value
				}
			}
			override("rules-path", &settings.RulesPath, in.Expand(given.RulesPath))
			override("rules-marker", &settings.Marker, given.Marker)
			override("inject-as", &settings.InjectAs, given.InjectAs)
			override("log-path", &settings.LogPath, in.Expand(given.LogPath))
			return e.guard(settings, asJSON)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&given.RulesPath, "rules-path", "", "the rules file (default ~/.openclaw/rules.md)")
	flags.StringVar(&given.Marker, "rules-marker", "",
		"where the rules start; empty for the whole file (default <!-- rules:start -->)")
	flags.StringVar(&given.InjectAs, "inject-as", "", "where OpenClaw puts the rules (default prependSystemContext)")
	flags.StringVar(&given.LogPath, "log-path", "", "the log; empty for none (default ~/.openclaw/logs/rule-guard.log)")
	flags.StringVar(&fromPlugin, "settings", "", "the plugin's settings as JSON (default those in openclaw.json)")
	flags.BoolVar(&asJSON, "json", false, "print the answer to OpenClaw's before_prompt_build")
	return cmd
}

func guardSettings(in install.Installation, fromPlugin string) (prompt.Settings, error) {
	if fromPlugin == "" {
		return in.GuardSettings(), nil
	}
	settings, err := in.ParseGuardSettings(fromPlugin)
	if err != nil {
		err = fmt.Errorf("--settings is not JSON: %w", err)
	}
	return settings, err
}

func (e *env) guard(settings prompt.Settings, asJSON bool) error {
	if err := settings.Check(); err != nil {
		return err
	}
	rules := prompt.ReadRules(settings)
	if err := prompt.Log(settings.LogPath, e.now(), rules, settings.InjectAs); err != nil {
		e.notef("the log cannot be written: %v", err)
	}
	answer := map[string]string{}
	switch rules.Outcome {
	case prompt.TooLarge, prompt.Unreadable:
		return errors.New(rules.Cause)
	case prompt.Injected:
		answer[settings.InjectAs] = rules.Text
	default:
		e.notef("no rules: %s", rules.Cause)
	}
	if asJSON {
		return e.printJSON(answer)
	}
	if rules.Text != "" {
		e.printf("%s", rules.Text)
	}
	return nil
}
