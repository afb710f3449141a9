package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// An outcome is the shell's state after a statement succeeds, and after it
// fails. Nil means that it does not go on that way. Keeping both is what tells
// `cd x && rm *` from `cd x; rm *`.
type outcome struct {
	ok, failed *Scope
	out        Stream
}

func certain(s Scope) outcome { return outcome{ok: &s} }

func uncertain(s Scope) outcome { return outcome{ok: &s, failed: &s} }

// A frame is what a running function needs at its end.
type frame struct {
	// jumped is the state at any return, break or continue so far.
	jumped *Scope
	locals []string
}

func (w *walker) stmts(s Scope, stmts []*syntax.Stmt, in Stream) outcome {
	if !w.enter() {
		return uncertain(s)
	}
	defer w.leave()
	result := certain(s)
	var out Stream
	for i, stmt := range stmts {
		if stmt == nil { // a bare `time`
			continue
		}
		// What follows an exit is walked too: the exit may not be what it seems.
		if next := w.end(result); i > 0 && next != nil {
			s = *next
		}
		result = w.stmt(s, stmt, in)
		w.springTraps(s, result)
		out = out.Then(result.out)
		if _, simple := stmt.Cmd.(*syntax.CallExpr); simple && s.errexit && !stmt.Negated && i < len(stmts)-1 {
			result.failed = nil
		}
	}
	result.out = out
	return result
}

// condition walks statements whose failure does not end a `set -e` shell.
func (w *walker) condition(s Scope, stmts []*syntax.Stmt, in Stream) outcome {
	errexit := s.errexit
	s.errexit = false
	result := w.stmts(s, stmts, in)
	result.ok, result.failed = withErrexit(result.ok, errexit), withErrexit(result.failed, errexit)
	return result
}

func withErrexit(s *Scope, errexit bool) *Scope {
	if s == nil || s.errexit || !errexit {
		return s
	}
	changed := *s
	changed.errexit = true
	return &changed
}

func (w *walker) stmt(s Scope, stmt *syntax.Stmt, in Stream) outcome {
	if !w.spend(1) {
		return uncertain(s)
	}
	in, sinks := w.redirects(&s, forced(stmt), in)
	result := w.command(s, stmt.Cmd, in)
	if stmt.Cmd == nil {
		result.out = in // $(<file)
	}
	for _, sink := range sinks {
		w.drain(s, sink, result.out) // zsh gives each of them all of it
	}
	if len(sinks) > 0 {
		result.out = Stream{}
	}
	if stmt.Negated {
		result.ok, result.failed = result.failed, result.ok
	}
	if stmt.Background || stmt.Coprocess || stmt.Disown {
		result.ok, result.failed = &s, nil
	}
	return result
}

func (w *walker) command(s Scope, cmd syntax.Command, in Stream) outcome {
	switch cmd := cmd.(type) {
	case nil:
		return uncertain(s)
	case *syntax.CallExpr:
		return w.callExpr(s, cmd, in)
	case *syntax.BinaryCmd:
		return w.chain(s, cmd, in)
	case *syntax.Block:
		return w.stmts(s, cmd.Stmts, in)
	case *syntax.Subshell:
		return outcome{&s, &s, w.stmts(s, cmd.Stmts, in).out}
	case *syntax.IfClause:
		return w.ifClause(s, cmd, in)
	case *syntax.CaseClause:
		return w.caseClause(s, cmd, in)
	case *syntax.WhileClause:
		if slices.ContainsFunc(cmd.Cond, isRead) { // the input is the loop's, not the body's
			in = Stream{}
		}
		return w.loop(s, slices.Concat(cmd.Cond, cmd.Do), in)
	case *syntax.ForClause:
		return w.forClause(s, cmd, in)
	case *syntax.FuncDecl:
		return w.define(s, cmd, in)
	case *syntax.DeclClause:
		return w.declare(s, cmd)
	case *syntax.TimeClause:
		return w.stmts(s, []*syntax.Stmt{cmd.Stmt}, in)
	}
	w.nested(&s, cmd)
	return uncertain(s)
}

func isRead(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "read"
}

// nested walks whatever runs inside a node that has no meaning of its own
// here, such as a test or arithmetic.
func (w *walker) nested(s *Scope, node syntax.Node) {
	if !w.enter() {
		return
	}
	defer w.leave()
	syntax.Walk(node, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Stmt:
			w.stmt(*s, n, Stream{})
			return false
		case *syntax.BinaryArithm:
			if name, ok := n.X.(*syntax.Word); ok && n.Op == syntax.Assgn {
				w.set(s, name.Lit(), word.Of(word.AnyName))
			}
		}
		return w.spend(1)
	})
}

// chain walks a run of pipes, && and ||. The tree leans left, and is flattened
// so that a long line does not count as deep.
func (w *walker) chain(s Scope, cmd *syntax.BinaryCmd, in Stream) outcome {
	links := []*syntax.BinaryCmd{cmd}
	for {
		left, ok := cmd.X.Cmd.(*syntax.BinaryCmd)
		if !ok || cmd.X.Negated || len(cmd.X.Redirs) > 0 {
			break
		}
		links, cmd = append(links, left), left
	}
	result := w.condition(s, []*syntax.Stmt{cmd.X}, in)
	for _, link := range slices.Backward(links) {
		switch link.Op {
		case syntax.AndStmt:
			next := w.condition(orElse(result.ok, s), []*syntax.Stmt{link.Y}, in)
			if result.failed != nil {
				next.out = next.out.doubted()
			}
			result = outcome{next.ok, w.either(next.failed, result.failed), result.out.Then(next.out)}
		case syntax.OrStmt:
			next := w.condition(orElse(result.failed, orElse(result.ok, s)), []*syntax.Stmt{link.Y}, in)
			out := result.out
			if result.failed != nil || out.Text.Empty() {
				out = out.Then(next.out)
			}
			result = outcome{w.either(result.ok, next.ok), next.failed, out.doubted()}
		default:
			// zsh runs a pipeline's last command in the current shell, and bash does not.
			next := w.condition(s, []*syntax.Stmt{link.Y}, result.out)
			end := w.either(&s, w.end(next))
			result = outcome{end, end, next.out}
		}
	}
	return result
}

func orElse(s *Scope, other Scope) Scope {
	if s == nil {
		return other
	}
	return *s
}

func (w *walker) ifClause(s Scope, clause *syntax.IfClause, in Stream) outcome {
	var end *Scope
	var out Stream
	rest := &s
	for ; clause != nil; clause = clause.Else {
		test := w.condition(orElse(rest, s), clause.Cond, in)
		body := w.stmts(orElse(test.ok, s), clause.Then, in)
		end, out = w.either(end, w.end(body)), out.Then(body.out)
		rest = test.failed
	}
	end = w.either(end, rest)
	return outcome{end, end, out.doubted()}
}

func (w *walker) caseClause(s Scope, clause *syntax.CaseClause, in Stream) outcome {
	subject := w.text(&s, clause.Word)
	settled := !w.sourcedUnread && s.settles(subject)
	end, falls := &s, false
	var out Stream
	for _, item := range clause.Items {
		taken := falls || !settled
		for _, pattern := range item.Patterns {
			taken = mayMatch(w.text(&s, pattern), subject) || taken
		}
		if !taken {
			continue
		}
		falls = item.Op != syntax.Break
		body := w.stmts(s, item.Stmts, in)
		after := w.end(body)
		end, out = w.either(after, end), out.Then(body.out)
		if falls {
			s = *w.either(after, &s)
		}
	}
	return outcome{end, end, out.doubted()}
}

// settles reports whether the subject of a case is certain. Arithmetic is not followed, so no
// number is. An argument that is not known may be several, or none, which moves the rest.
func (s Scope) settles(subject word.Word) bool {
	return subject.Known() && !subject.Trim("-0123456789").Empty() && !subject.Contains(word.AnyName) &&
		!slices.ContainsFunc(s.args.From(1), func(arg word.Word) bool { return !arg.Plain() })
}

// mayMatch reports whether a pattern of a case could match a word, under any option of the shell's.
func mayMatch(pattern, subject word.Word) bool {
	return !pattern.Known() || pattern.Contains(word.AnyName) || strings.ContainsAny(pattern.String(), `?[(|\<^~#`) ||
		word.Wildcard(subject.Lower(), pattern.Lower())
}

// loop walks a body that runs any number of times: once as it starts, and, if
// that changed anything, again without what changed.
func (w *walker) loop(s Scope, body []*syntax.Stmt, in Stream) outcome {
	var out Stream
	for range 2 {
		switched := w.switched
		result := w.stmts(s, body, in)
		next := *w.either(w.either(w.end(result), w.frame.jumped), &s)
		same := next.vars == s.vars && next.Dir == s.Dir && w.switched == switched && slices.Equal(next.args, s.args)
		s, out = next, result.out
		if same {
			break
		}
	}
	return outcome{&s, &s, out.doubted()}
}

func (w *walker) forClause(s Scope, clause *syntax.ForClause, in Stream) outcome {
	iter, ok := clause.Loop.(*syntax.WordIter)
	if !ok || iter.Name == nil {
		w.nested(&s, clause.Loop)
		return w.loop(s, clause.Do, in)
	}
	items := s.args.From(1)
	if iter.InPos.IsValid() || len(iter.Items) > 0 {
		items = w.fields(&s, iter.Items)
	}
	name := iter.Name.Value
	if len(items) == 0 || len(items) > MaxUnrolled || clause.Select {
		items = word.List{word.Gap(name)}
	}
	var out Stream
	for _, item := range items {
		w.set(&s, name, item)
		var result outcome
		if !item.Plain() {
			result = w.loop(s, clause.Do, in)
		} else {
			result = w.stmts(s, clause.Do, in)
		}
		s = orElse(w.either(w.end(result), w.frame.jumped), s)
		out = out.Then(result.out)
	}
	return outcome{&s, &s, out}
}
