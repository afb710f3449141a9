package cli

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/policy"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// status is the output of status --json.
type status struct {
	Version       string         `json:"version"`
	Workspace     string         `json:"workspace,omitempty"`
	Paired        bool           `json:"paired"`
	PairedAt      time.Time      `json:"pairedAt,omitzero"`
	Relay         string         `json:"relay,omitempty"`
	ChannelID     string         `json:"channelId,omitempty"`
	PolicyVersion int64          `json:"policyVersion,omitempty"`
	PolicyProblem string         `json:"policyProblem,omitempty"`
	Rules         int            `json:"rules"`
	RuleFiles     []string       `json:"ruleFiles,omitempty"`
	FileRules     int            `json:"fileRules,omitempty"`
	Paused        bool           `json:"paused"`
	Devices       []listedDevice `json:"devices,omitempty"`
	OpenRequests  int            `json:"openRequests"`
}

func statusCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the pairing and the rules held, without using the network",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			s, err := e.status()
			if err != nil {
				return err
			}
			if asJSON {
				return e.printJSON(s)
			}
			e.printStatus(s)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (e *env) status() (status, error) {
	s := status{Version: e.version}
	s.Workspace, _ = e.workspace() // Having none is a state to show.
	g, err := e.gate()
	if err != nil {
		return s, err
	}
	place := g.At("", host.Event{})
	set := place.Rules()
	for _, file := range place.Files() {
		s.RuleFiles = append(s.RuleFiles, file.Path)
		s.FileRules += len(file.Rules)
	}
	if len(set.Faults) > 0 {
		s.PolicyProblem = set.Faults[0].Error()
	} else if set.NoPolicy {
		s.PolicyProblem = policy.ErrNone.Error()
	}
	if s.OpenRequests = g.Asker().Open(); g.Local() {
		return s, nil
	}
	pairing, err := e.pairing()
	if err != nil {
		return s, err
	}
	s.Paired, s.PairedAt, s.Relay, s.ChannelID = true, pairing.Since, pairing.Relay().URL(), pairing.ID()
	s.Devices = listDevices(g.Roster())
	if held := g.Policy(); held != nil {
		s.PolicyVersion, s.Rules, s.Paused = held.Version, len(policy.Enabled(held)), held.Paused
	}
	return s, nil
}

func (e *env) printStatus(s status) {
	e.printf("Version:    %s", s.Version)
	if s.Workspace != "" {
		e.printf("Workspace:  %s", s.Workspace)
	}
	if len(s.RuleFiles) > 0 {
		e.printf("Files:      %d rules, in %s", s.FileRules, visible(strings.Join(s.RuleFiles, ", ")))
	}
	if !s.Paired {
		e.printf("Pairing:    %v", state.ErrNotPaired)
		if s.PolicyProblem != "" {
			e.printf("Rules:      %s", visible(s.PolicyProblem))
		}
		if s.OpenRequests > 0 {
			e.printf("Requests:   %d open; agentcli approve answers them", s.OpenRequests)
		}
		return
	}
	e.printf("Pairing:    paired since %s, channel %s", s.PairedAt.Local().Format("2006-01-02 15:04"), s.ChannelID)
	e.printf("Relay:      %s", s.Relay)
	if s.PolicyProblem != "" {
		e.printf("Rules:      %s", s.PolicyProblem)
	} else {
		e.printf("Rules:      %d active (policy version %d)", s.Rules, s.PolicyVersion)
	}
	if s.Paused {
		e.printf("Paused:     this agent is paused, so every call is denied")
	}
	e.printDevices(s.Devices)
	e.printf("Requests:   %d open", s.OpenRequests)
}
