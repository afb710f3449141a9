package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// atTerminal reports whether a person can be asked.
func (e *env) atTerminal() bool {
	in, ok := e.stdin.(*os.File)
	return ok && term.IsTerminal(int(in.Fd()))
}

// readAnswer asks a question, and returns the line that is typed, with its end.
func (e *env) readAnswer(ctx context.Context, question string) (string, error) {
	fmt.Fprint(e.stdout, question)
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(e.stdin).ReadString('\n') // A terminal gives one line at a time.
		typed <- line
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case line := <-typed:
		if !strings.HasSuffix(line, "\n") {
			return "", io.EOF
		}
		return line, nil
	}
}

func isYes(answer string) bool {
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

// visible writes each character that a terminal would act on, or not show, as an escape.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}
