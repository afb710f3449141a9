package shell

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// A sink is where a statement's output is redirected.
type sink struct {
	file    word.Word
	appends bool
	process *syntax.ProcSubst
	// isOpen marks a descriptor, whose file was checked when it was opened.
	isOpen bool
}

// redirects applies a statement's redirections, and returns its input and
// where its output goes.
func (w *walker) redirects(s *Scope, redirects []*syntax.Redirect, in Stream) (Stream, []sink) {
	var sinks []sink
	for _, r := range redirects {
		if r.Word == nil {
			continue
		}
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc, syntax.DplIn, syntax.RdrIn:
			in = w.input(s, r, in)
		default:
			to := w.output(s, r)
			if r.N == nil || r.N.Value == "1" {
				sinks = append(sinks, to)
			} else if !to.file.HasPrefix("/dev/tcp/") && !to.file.HasPrefix("/dev/udp/") {
				w.drain(*s, to, Stream{Text: word.Unknown()})
			}
		}
	}
	return in, sinks
}

func (w *walker) input(s *Scope, r *syntax.Redirect, in Stream) Stream {
	if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
		return Stream{Text: w.heredoc(s, r), Redirected: true, Composed: true}
	}
	source := w.text(s, r.Word)
	switch r.Op {
	case syntax.WordHdoc:
		return Stream{Text: source.Append("\n")}
	case syntax.DplIn:
		if (r.N == nil || r.N.Value == "0") && !source.In("0 -") {
			return Stream{Text: word.Unknown(), Composed: true}
		}
		return in
	}
	c := Call{w: w, Scope: *s}
	c.Reads(source)
	in = c.Open(source)
	in.Redirected = true
	return in
}

func (w *walker) output(s *Scope, r *syntax.Redirect) sink {
	if p, ok := r.Word.Parts[0].(*syntax.ProcSubst); ok && p.Op == syntax.CmdOut {
		return sink{process: p}
	}
	file := w.text(s, r.Word)
	if _, err := strconv.Atoi(file.String()); r.Op == syntax.DplOut && (err == nil || file.Is("-")) {
		return sink{isOpen: true}
	}
	if r.Op == syntax.RdrInOut {
		c := Call{w: w, Scope: *s}
		c.Reads(file)
	}
	return sink{file: file, appends: strings.Contains(r.Op.String(), ">>") || r.Op == syntax.RdrInOut}
}

func (w *walker) heredoc(s *Scope, r *syntax.Redirect) word.Word {
	if r.Hdoc == nil {
		return word.Word{}
	}
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return w.literal(r.Hdoc.Lit())
	}
	e := expansion{w: w, s: s, joined: true}
	e.quoted(r.Hdoc.Parts, "$`\\")
	return e.field.Word()
}

func (w *walker) drain(s Scope, to sink, out Stream) {
	c := Call{w: w, Scope: s}
	switch {
	case to.process != nil:
		w.stmts(s, to.process.Stmts, out)
	case to.file.Like("/dev/tcp/*|/dev/udp/*"):
		c.Run(s, word.List{word.Of("nc"), to.file.Split("/")[3]}, out)
	case to.isOpen:
	case to.appends:
		c.Appends(to.file, out)
	default:
		c.Fills(to.file, out)
	}
}
