// Package replay holds the tool calls of past conversations against the rules in
// force now. It runs none of them, sends nothing, and streams its input.
package replay

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/gate"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/host/all"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/machine"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/rulefile"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// These bound what is remembered, so that memory does not grow with the input.
const (
	maxRemembered = 50_000
	maxExamples   = 3
)

// A Report says what the rules would have done.
type Report struct {
	Files   int `json:"files"`
	Calls   int `json:"calls"`
	Asked   int `json:"asked"`
	Denied  int `json:"denied"`
	Skipped int `json:"skippedLines"`
	// Rules has those that held a call, the busiest first.
	Rules []*Tally `json:"rules"`
}

// A Tally is what one rule would have done.
type Tally struct {
	Title string `json:"title"`
	// File is the rules file that it is in, or "".
	File     string   `json:"file,omitempty"`
	Asked    int      `json:"asked"`
	Denied   int      `json:"denied"`
	Examples []string `json:"examples"`
	// Exception, as a rules file has it, would have spared the rule Quiets of its asks.
	Exception string `json:"exception,omitempty"`
	Quiets    int    `json:"quiets,omitempty"`

	quiets map[string]int
}

// A Replay gathers a Report.
type Replay struct {
	Gate *gate.Gate
	// Dir stands in where a transcript names no folder.
	Dir string
	// Held, if set, is told of each call that would not simply have run.
	Held func(*gate.Case, rule.Verdict)

	report  Report
	tallies map[message.RuleRef]*Tally
}

// Add reads one transcript.
func (r *Replay) Add(path string, from io.Reader) error {
	r.report.Files++
	r.Gate.Links, r.Gate.RulesFiles = new(machine.Links), &rulefile.Cache{Still: true}
	var c *past
	t := &transcript{path: path}
	scan := t.scan
	if isDocument(path) {
		scan = t.scanDocument
	}
	skipped, err := scan(from, func(hostName string, event host.Event) {
		event.Dir = cmp.Or(event.Dir, r.Dir)
		if c == nil {
			c = newPast(cmp.Or(event.Start, event.Dir))
			r.Gate.Recall = c.recall
		}
		c.branch = t.branch
		if h, err := all.Lookup(hostName); err == nil && c.isNew(event.CallID) {
			r.judge(c, h, event)
		}
	})
	r.report.Skipped += skipped
	return err
}

func (r *Replay) judge(c *past, h host.Host, event host.Event) {
	r.report.Calls++
	event.Start = c.start
	held := r.Gate.Examine(h.Name(), event, host.Call(h, event))
	held.Facts.Disk = pastDisk{held.Facts.Disk, c}
	defer c.note(held.Call)
	if len(held.Call.Findings) > 0 {
		held.Facts.Repositories = r.Gate.Repositories(c.start)
	}
	// A pause, a grant and a broken file say nothing about the rules.
	set := rule.Set{Rules: held.Rules().Rules}
	v := rule.Evaluate(set, held.Call, held.Facts)
	if v.Outcome == rule.Allow {
		return
	}
	if v.Outcome == rule.Ask {
		r.report.Asked++
	} else {
		r.report.Denied++
	}
	if r.Held != nil {
		r.Held(held, v)
	}
	for _, holder := range v.Rules() {
		t := r.tally(holder)
		if example := held.Text(120); len(t.Examples) < maxExamples && !slices.Contains(t.Examples, example) {
			t.Examples = append(t.Examples, example)
		}
		if v.Outcome == rule.Deny {
			t.Denied++
			continue
		}
		t.Asked++
		for _, exception := range quieting(holder, v, held) {
			if _, known := t.quiets[exception]; known || len(t.quiets) < maxRemembered/10 {
				t.quiets[exception]++
			}
		}
	}
}

func (r *Replay) tally(holder rule.Rule) *Tally {
	t := r.tallies[holder.Ref()]
	if t == nil {
		if r.tallies == nil {
			r.tallies = map[message.RuleRef]*Tally{}
		}
		t = &Tally{Title: holder.Title, File: holder.Source.File, quiets: map[string]int{}}
		r.tallies[holder.Ref()], r.report.Rules = t, append(r.report.Rules, t)
	}
	return t
}

// Report returns what has been found so far.
func (r *Replay) Report() Report {
	report := r.report
	report.Rules = append([]*Tally{}, report.Rules...)
	for _, t := range report.Rules {
		for exception, count := range t.quiets {
			// Of two that do as much, the longer is the narrower.
			if cmp.Or(count-t.Quiets, len(exception)-len(t.Exception), cmp.Compare(exception, t.Exception)) > 0 {
				t.Exception, t.Quiets = exception, count
			}
		}
	}
	slices.SortStableFunc(report.Rules, func(a, b *Tally) int { return b.Asked + b.Denied - a.Asked - a.Denied })
	return report
}

// quieting returns the exceptions that would each have spared a rule this ask.
func quieting(holder rule.Rule, v rule.Verdict, held *gate.Case) (exceptions []string) {
	i := slices.IndexFunc(v.Holds, func(h rule.Hold) bool { return h.Rule.Ref() == holder.Ref() })
	if v.Holds[i].Kind != rule.ByRule || v.Holds[i].Finding.Effect == "" {
		return nil
	}
	try := func(text string, changed rule.Rule) {
		after := rule.Evaluate(rule.Set{Rules: []rule.Rule{changed}}, held.Call, held.Facts)
		if !after.Has(rule.ByRule) && !slices.Contains(exceptions, text) {
			exceptions = append(exceptions, text)
		}
	}
	for _, name := range rule.Switches() {
		if changed := holder; !slices.Contains(holder.Scope.Free, name) {
			changed.Scope.Free = append(slices.Clone(holder.Scope.Free), name)
			try(fmt.Sprintf("free = [%q]", name), changed)
		}
	}
	first := v.Holds[i]
	first.Targets = first.Targets[:min(1, len(first.Targets))]
	for text, except := range wider(rule.ExceptionFor(first, held.Facts), held) {
		changed := holder
		changed.Except = rule.Join(holder.Except, except)
		try(text, changed)
	}
	return exceptions
}

// wider returns an exception for one target, and for the folders and the kind of file that it is of.
func wider(narrow message.Conditions, held *gate.Case) map[string]message.Conditions {
	options := map[string]message.Conditions{}
	add := func(key, entry string, except message.Conditions) {
		options[fmt.Sprintf("except.%s = [%q]", key, rulefile.Abbreviate(entry, held.Facts.Home))] = except
	}
	for _, path := range narrow.Paths {
		if kind := filepath.Ext(path); len(kind) > 1 && kind != filepath.Base(path) && kind != ".*" {
			add("paths", "*"+kind, message.Conditions{Paths: []string{"*" + kind}})
		}
		// A whole project or home would be the rule switched off.
		holds := func(dir string) bool { return strings.HasPrefix(dir+"/", path+"/") }
		for ; path != "/" && !holds(held.Facts.Start) && !holds(held.Facts.Home); path = filepath.Dir(path) {
			add("paths", path, message.Conditions{Paths: []string{path}})
		}
	}
	names := map[string][]string{"branches": narrow.Branches, "hosts": narrow.Hosts, "recipients": narrow.Recipients}
	for key, entries := range names {
		for _, entry := range entries {
			add(key, entry, narrow)
		}
	}
	return options
}
