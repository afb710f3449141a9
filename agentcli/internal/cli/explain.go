package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/plainfile"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// explanation is one line of explain --json.
type explanation struct {
	Effects  []effect.Effect  `json:"effects"`
	Findings []effect.Finding `json:"findings"`
	// Accesses are the reads and writes, which most commands have.
	Accesses []effect.Finding `json:"accesses"`
	// Verdict is by the rules in force here, and Rules are the titles of those behind it.
	Verdict string   `json:"verdict"`
	Rules   []string `json:"rules"`
	// Faults say why the rules cannot be used.
	Faults []string `json:"faults,omitempty"`
	Error  string   `json:"error,omitempty"`
}

func explainCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "explain [--json] [-- COMMAND]",
		Short: "Show what a shell command would do, without running it",
		Long: `Show what a shell command would do, and the verdict of the rules held here. Nothing is run.

One argument is shell text; several are the words of one command. With none,
each line of input is {"command": "…"} and gets one line of JSON in answer.`,
		Example: `  agentcli explain -- 'cd photos && rm *.jpg'`,
		RunE: func(_ *cobra.Command, args []string) error {
			g, err := e.gate()
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return e.explainLines(g)
			}
			answer := explain(g, toolcall.Command("explain", commandText(args)))
			if asJSON {
				return e.printJSON(answer)
			}
			e.printExplanation(answer)
			return nil
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().SetInterspersed(false)
	return cmd
}

// commandText puts back the quotes that the caller's shell took off. An
// operator that was passed as a word of its own is meant as one.
func commandText(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	words := make([]string, len(args))
	for i, arg := range args {
		switch name, value, assigns := strings.Cut(arg, "="); {
		case arg == "|" || arg == "&&" || arg == "||" || arg == ">" || arg == ">>" || arg == "<":
			words[i] = arg
		case assigns && name != "" && toolcall.Quote(name) == name:
			words[i] = name + "=" + toolcall.Quote(value)
		default:
			words[i] = toolcall.Quote(arg)
		}
	}
	return strings.Join(words, " ")
}

func explain(g *gate.Gate, call *toolcall.Call) explanation {
	c := g.Examine("", host.Event{}, call)
	v := c.Verdict()
	answer := explanation{
		Effects: c.Call.Effects(), Findings: append([]effect.Finding{}, c.Call.Findings...),
		Accesses: append([]effect.Finding{}, c.Call.Accesses...), Verdict: v.Outcome.String(), Rules: []string{},
	}
	for _, r := range v.Rules() {
		answer.Rules = append(answer.Rules, r.Title)
	}
	for _, fault := range v.Faults {
		answer.Faults = append(answer.Faults, fault.Error())
	}
	if v.Cause == rule.Paused {
		answer.Faults = []string{"the agent is paused"}
	}
	if v.Cause == rule.TooFewPeople {
		answer.Faults = []string{"it needs two people to approve it, and only one can answer"}
	}
	return answer
}

// hidden stands for a command that could not be examined.
func hidden(why string) *toolcall.Call {
	call := toolcall.New("explain", nil)
	call.Does(func(t effect.Tool) { t.Add(effect.Opaque, why) })
	return call
}

func (e *env) printExplanation(answer explanation) {
	if len(answer.Findings) == 0 {
		e.printf("No effects found.")
	}
	for _, f := range slices.Concat(answer.Findings, answer.Accesses) {
		e.printf("%-12s %s", f.Effect, visible(f.Summary))
	}
	e.printf("\nVerdict: %s", answer.Verdict)
	for _, reason := range slices.Concat(answer.Rules, answer.Faults) {
		e.printf("  %s", visible(reason))
	}
}

// maxExplainLine has room for the longest command with every byte escaped.
const maxExplainLine = 8 * effect.MaxCommand

// explainLines answers each line of input with one line. A bad line is opaque,
// so that the answers stay in step and nothing bad passes for harmless.
func (e *env) explainLines(g *gate.Gate) error {
	lines := plainfile.NewLines(e.stdin, maxExplainLine)
	var failure error
	for number := 1; lines.Next(); number++ {
		var request struct{ Command *string }
		var answer explanation
		switch line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))); {
		case lines.TooLong():
			answer = explain(g, hidden("is too long to examine"))
		case len(line) == 0:
			continue
		case json.Unmarshal(line, &request) != nil || request.Command == nil:
			answer = explain(g, hidden("cannot be read"))
			answer.Error = fmt.Sprintf(
				`line %d is not a JSON object in UTF-8 with a "command" string; write each as {"command": "ls"}`,
				number)
			failure = cmp.Or(failure, errors.New(answer.Error))
		default:
			answer = explain(g, toolcall.Command("explain", *request.Command))
		}
		if err := e.printJSON(answer); err != nil {
			return err
		}
	}
	return cmp.Or(lines.Err(), failure)
}
