package cli

import (
	"errors"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/replay"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
)

func replayCommand(e *env) *cobra.Command {
	var asJSON, list bool
	cmd := &cobra.Command{
		Use:   "replay [--json] [FILE]...",
		Short: "Show what the rules would have done to past transcripts; sends and runs nothing",
		Long: "Show what the rules in force would have asked and denied in past transcripts of Claude Code, Codex,\n" +
			"Gemini CLI and Copilot. With no file or folder, it reads those in your home. It sends and runs nothing.",
		RunE: func(_ *cobra.Command, args []string) error {
			g, err := e.gate()
			if err != nil {
				return err
			}
			place := g.At("", host.Event{})
			if set := place.Rules(); len(set.Faults) > 0 {
				return set.Faults[0]
			} else if len(set.Rules) == 0 {
				e.notef("No rules are in force here. agentcli init writes some to start with.")
			}
			r := replay.Replay{Gate: g, Dir: place.Dir}
			if list {
				r.Held = func(c *gate.Case, v rule.Verdict) {
					first, call := v.Holds[0], c.Call.Tool+" "+c.Text(300)
					e.notef("%s\t%s\t%s\t%s", v.Outcome,
						visible(first.Rule.Title), visible(first.Finding.Summary), visible(call))
				}
			}
			if err := e.replayAll(&r, string(g.Home), args); err != nil {
				return err
			}
			if asJSON {
				return e.printJSON(r.Report())
			}
			e.printReplay(r.Report())
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&list, "list", false, "also list each call that would have been held, on stderr")
	return cmd
}

func (e *env) replayAll(r *replay.Replay, home string, args []string) error {
	var paths []string
	for _, arg := range args {
		if info, err := os.Stat(arg); err == nil && info.IsDir() {
			paths = append(paths, replay.Below(arg)...)
		} else {
			paths = append(paths, arg)
		}
	}
	if len(args) == 0 {
		paths = replay.Find(home, os.Getenv)
	}
	// Little stays alive between calls, so by default the collector would run every few of them.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(80 << 20)
	for _, path := range paths {
		f, err := os.Open(path)
		if err == nil {
			err = errors.Join(r.Add(path, f), f.Close())
		}
		if err != nil && slices.Contains(args, path) {
			return err
		} else if err != nil {
			e.notef("agentcli: passed over: %v", err)
		}
	}
	return nil
}

func (e *env) printReplay(report replay.Report) {
	e.printf("Transcripts: %d. Tool calls: %d. Lines skipped as damaged or too long: %d.",
		report.Files, report.Calls, report.Skipped)
	if report.Calls == 0 {
		e.printf("No tool call was found. Name a transcript of Claude Code, Codex, Gemini CLI or Copilot, " +
			"as JSON lines in UTF-8.")
		return
	}
	e.printf("The rules would have asked about %d (%.1f in 500), and denied %d.",
		report.Asked, 500*float64(report.Asked)/float64(report.Calls), report.Denied)
	for _, t := range report.Rules {
		e.printf("\n%s: %d asked, %d denied", visible(t.Title), t.Asked, t.Denied)
		for _, example := range t.Examples {
			e.printf("  | %s", visible(example))
		}
		if t.Exception != "" {
			e.printf("  Adding %s would quiet %d.", visible(t.Exception), t.Quiets)
		}
	}
	e.printf("\nFiles and repositories were looked at as they are now, and not as they were then.")
}
