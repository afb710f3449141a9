package rulefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/rule/template"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

func sample(t testing.TB) string {
	text, err := os.ReadFile("testdata/v1.toml")
	harness.Must(t, err)
	return string(text)
}

func TestAFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	text := sample(t)
	want, err := Parse("f", []byte(text), rule.Source{})
	harness.Must(t, err)
	if len(want) != 5 || !want[1].Never() || len(want[1].Except.Paths) != 2 || want[0].Title != "Ask before deleting files" || want[4].Enforced() {
		t.Fatalf("got %+v", want)
	}
	for name, saved := range map[string]string{
		"CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "a BOM": "\uFEFF" + text, "single quotes": strings.ReplaceAll(text, `"`, "'"),
		"indented": strings.ReplaceAll(text, "\n", "\n\t"), "no version": strings.TrimPrefix(text, "version = 1"),
		"a table": strings.Replace(text, "only.branches", "[rule.only]\nbranches", 1),
	} {
		if got, err := Parse("f", []byte(saved), rule.Source{}); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAMistakeNamesItsLineAndItsCause(t *testing.T) {
	for _, c := range [][3]string{
		{"version = 1", "version = 2\nnew = 1", "f:1: it is of a newer format"},
		{"deleting-files", "deleting", `f:4: no template is named "deleting"`},
		{`action = "never"`, `action = "forbid"`, "f:8: the action"},
		{`["read"]`, `["reed"]`, `f:9: no effect is named "reed"`},
		{`["read"]`, `"read"`, "f:9: the value is of the wrong type"},
		{`["read"]`, `[“read”]`, "f:9: it has curly quotes"},
		{"only.paths", "only.path", `f:10: the key "rule.only.path" is not known`},
		{"only.paths", "# only.paths", "f:9: \"read\" happens on most calls"},
		{`"~/.ssh"`, `"$HOME/.ssh"`, "f:10: \"$HOME/.ssh\" in only.paths starts with a variable"},
		{"only.branches", "only.hosts", "f:16: none of the rule's effects has hosts"},
		{`"main"`, `"origin/main"`, `f:16: "origin/main" in only.branches should be the branch's own name`},
		{`"main"`, `"main master"`, "f:16: \"main master\" in only.branches is several"},
		{"triggers =", "# triggers =", "f:20: the rule has an action"},
		{`title = "Be brief"`, "", "f:23: the rule needs a title"},
		{"Be brief", "Br\xe8ve", "f:24: it is not UTF-8"},
		{"version = 1", "```toml", "f:1: it has a Markdown fence"},
		{"version = 1", "<<<<<<< HEAD", "f:1: it has a merge conflict"},
		{"version = 1\n", "version = 1\rx", "f:1: its lines end with a bare carriage return"},
		{`"never"`, "never", "f:8: the value cannot be read"},
		{`["read"]`, "[read]", "f:9: the value cannot be read"},
		{`"~/.ssh"`, `'keys\prod'`, `f:10: "keys\\prod" in paths is written as on Windows`},
		{`"~/.ssh"`, `"/home/$USER/.ssh"`, `f:10: "/home/$USER/.ssh" in paths has a variable`},
		{`"~/.ssh"`, `"*.pem *.key"`, `f:10: "*.pem *.key" in paths is several`},
		{`"~/.ssh"`, "\"a\u200b\"", `f:10: "a\u200b" in paths has an invisible`},
		{`"~/.ssh"`, `"*.pub"`, `f:10: "*.pub" in paths is under both`},
		{`"main"`, `"main|master"`, `f:16: "main|master" in branches is several`},
		{"[[rule]]", "[[rules]]", `f:3: the key "rules" is not known`},
	} {
		if _, err := Parse("f", []byte(strings.Replace(sample(t), c[0], c[1], 1)), rule.Source{}); err == nil || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestTheStarterAndEveryTemplateCanBeUsed(t *testing.T) {
	text := rule.Starter
	for _, id := range template.IDs() {
		text += fmt.Sprintf("[[rule]]\ntemplate = %q\n", id)
	}
	rules, err := Parse("f", []byte(text), rule.Source{})
	if err != nil || slices.ContainsFunc(rules, func(r rule.Rule) bool { return !r.Enforced() || !r.Understood() }) {
		t.Fatalf("got %+v, %v", rules, err)
	}
	if left, err := Parse("f", CommentOut([]byte(text), "Moved."), rule.Source{}); err != nil || len(left) > 0 {
		t.Fatalf("commented out, it has %+v, %v", left, err)
	}
}

func TestAProjectsWordsAreBounded(t *testing.T) {
	long := strings.Repeat(`words\n`, 10_000)
	rules, err := Parse("f", []byte("[[rule]]\ntitle = \""+long+"\"\ndescription = \""+long+"\""), rule.Source{Project: true})
	if harness.Must(t, err); len(rules[0].Title+rules[0].Description) > 700 || strings.Contains(rules[0].Title, "\n") {
		t.Fatalf("got %+v", rules)
	}
}

func TestAFileThatIsTooLargeOrNoFileIsRefused(t *testing.T) {
	dir := t.TempDir()
	harness.Must(t, os.WriteFile(dir+"/big", bytes.Repeat([]byte("#\n"), 1<<19+1), 0o600))
	harness.Must(t, syscall.Mkfifo(dir+"/pipe", 0o600))
	for name, want := range map[string]string{"big": "big:1: it is over the limit of 1 MiB", "pipe": "not a plain file"} {
		harness.Contains(t, fmt.Sprint(Read(dir+"/"+name, rule.Source{}).Err), want)
	}
}

// ownedBy is a file of some user's.
type ownedBy struct {
	fs.FileInfo
	uid int
}

func (o ownedBy) Sys() any { return &syscall.Stat_t{Uid: uint32(o.uid)} }

func TestAnotherUsersFileIsNotTrusted(t *testing.T) {
	if !trusted(ownedBy{uid: os.Geteuid()}) || trusted(ownedBy{uid: os.Geteuid() + 1}) {
		t.Fail()
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Add("rule = [{title = 'a', effects = ['x']}]")
	f.Fuzz(func(t *testing.T, text string) {
		rules, err := Parse("f", []byte(text), rule.Source{Project: true})
		if located, ok := errors.AsType[*Error](err); err != nil && (!ok || located.Line < 1 || rules != nil) {
			t.Fatalf("got %v, %v", rules, err)
		}
		for _, r := range rules {
			if m := rule.Check(r.Rule); m != nil || !r.Understood() {
				t.Fatalf("accepted %+v: %v", r, m)
			}
		}
	})
}
