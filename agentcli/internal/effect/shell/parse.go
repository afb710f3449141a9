package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// The parser takes plain text, but `sh -c "rm $x"` gives it text with a gap. So
// each uncertain part goes in as a numbered stand-in, which means nothing to the
// parser, and [walker.literal] puts it back. The mark around the number is
// ASCII's "substitute", and one in the text itself gets a stand-in too.
const standInMark = "\x1a"

// parse returns the statements up to any syntax error, and whether there was none.
func (w *walker) parse(text word.Word, dialect syntax.LangVariant) (stmts []*syntax.Stmt, ok bool) {
	// A byte order mark, or bytes that are not UTF-8, do not stop a shell.
	source := strings.ToValidUTF8(w.withStandIns(text.TrimPrefix("\ufeff")), "\ufffd")
	for stmt, err := range syntax.NewParser(syntax.Variant(dialect)).StmtsSeq(strings.NewReader(source)) {
		if err != nil || !w.spend(2) {
			return stmts, w.stopped()
		}
		stmts = append(stmts, stmt)
	}
	return stmts, true
}

func (w *walker) withStandIns(text word.Word) string {
	if text.Known() && !text.Contains(standInMark) {
		return text.String()
	}
	var b strings.Builder
	mark := w.standIn(word.Of(standInMark))
	for piece := range text.Pieces() {
		if piece.HasGap() {
			b.WriteString(w.standIn(piece))
			continue
		}
		if piece.Doubted() {
			b.WriteString(w.standIn(word.Word{}.Doubt()))
		}
		b.WriteString(strings.ReplaceAll(piece.String(), standInMark, mark))
	}
	return b.String()
}

func (w *walker) standIn(part word.Word) string {
	w.spend(1)
	w.standIns = append(w.standIns, part)
	return standInMark + strconv.Itoa(len(w.standIns)-1) + standInMark
}

// literal returns a piece of parsed text as a word.
func (w *walker) literal(text string) word.Word {
	if !strings.Contains(text, standInMark) {
		return word.Of(text)
	}
	var b word.Builder
	for i, piece := range strings.Split(text, standInMark) {
		n, err := strconv.Atoi(piece)
		switch {
		case i%2 == 0:
			b.Add(word.Of(piece))
		case err == nil && n >= 0 && n < len(w.standIns):
			b.Add(w.standIns[n])
		default:
			b.Add(word.Unknown())
		}
	}
	return b.Word()
}
