package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// explanation is one line of explain --json.
type explanation struct {
	Effects  []effect.Effect  `json:"effects"`
	Findings []effect.Finding `json:"findings"`
	Error    string           `json:"error,omitempty"`
}

func explainCommand(e *env) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "explain [--json] [-- COMMAND]",
		Short: "Show what a shell command would do, without running it",
		Long: `Show what a shell command would do, whatever the rules say. Nothing is run.

One argument is shell text; several are the words of one command. With none,
each line of input is {"command": "…"} and gets one line of JSON in answer.`,
		Example: `  agentcli explain -- 'cd photos && rm *.jpg'`,
		RunE: func(_ *cobra.Command, args []string) error {
			described, err := e.effectEnv("")
			if err != nil {
				return err
			}
			if len(args) == 0 {
				return e.explainLines(described)
			}
			report := toolcall.Command("", commandText(args)).Examine(described).Report
			if asJSON {
				return e.printJSON(explain(report))
			}
			e.printFindings(report)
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

func explain(r effect.Report) explanation {
	return explanation{Effects: r.Effects(), Findings: append([]effect.Finding{}, r.Findings...)}
}

func (e *env) printFindings(r effect.Report) {
	if len(r.Findings) == 0 {
		e.printf("No effects found.")
	}
	for _, f := range r.Findings {
		// The summary quotes the command, which must not reach the terminal as escape codes.
		e.printf("%-12s %s", f.Effect, strings.Map(func(r rune) rune {
			if unicode.IsPrint(r) {
				return r
			}
			return unicode.ReplacementChar
		}, f.Summary))
	}
}

// maxExplainLine has room for the longest command with every byte escaped.
const maxExplainLine = 8 * effect.MaxCommand

// explainLines answers each line of input with one line. A bad line is opaque,
// so that the answers stay in step and nothing bad passes for harmless.
func (e *env) explainLines(described effect.Env) error {
	in := bufio.NewReaderSize(e.stdin, maxExplainLine)
	var failure error
	for number := 1; ; number++ {
		line, err := in.ReadSlice('\n')
		tooLong := errors.Is(err, bufio.ErrBufferFull)
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = in.ReadSlice('\n')
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("reading commands: %w", err)
		}
		var request struct{ Command *string }
		answer := explain(effect.Report{Findings: []effect.Finding{{Effect: effect.Opaque, Summary: "cannot be read"}}})
		switch line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); {
		case tooLong:
			answer.Findings[0].Summary = "is too long to examine"
		case len(line) == 0 && err != nil:
			return failure
		case len(line) == 0:
			continue
		case json.Unmarshal(line, &request) != nil || request.Command == nil:
			answer.Error = fmt.Sprintf(`line %d is not a JSON object in UTF-8 with a "command" string; write each as {"command": "ls"}`, number)
			failure = cmp.Or(failure, errors.New(answer.Error))
		default:
			answer = explain(toolcall.Command("", *request.Command).Examine(described).Report)
		}
		if err := e.printJSON(answer); err != nil {
			return err
		}
	}
}
