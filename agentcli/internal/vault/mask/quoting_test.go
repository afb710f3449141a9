package mask

import (
	"os/exec"
	"strings"
	"testing"
)

func oneValue(value string) *Set {
	return New(map[string]string{"": value}, func(string) string { return "*" })
}

func wantMasked(t *testing.T, s *Set, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		for _, size := range []int{1, 2, 7, len(text)} {
			if got := stream(s, text, size); got != want {
				t.Errorf("%q in writes of %d gave %q, want %q", text, size, got, want)
			}
		}
	}
}

func TestAValueIsHiddenAsRealProgramsPrintIt(t *testing.T) {
	values := []string{
		"Maple'otter77", "Maple!otter77", `Maple"'\otter 77`, "Maple$`otter\t#{77}", "Mapleé🙂otter\n77", "'Maple\x7fotter77'",
	}
	const script = `
		(set -x; : "$V"); printf '%q\n' "$V"; LC_ALL=C printf '%q\n' "$V"; declare -p V; set | grep ^V=
		printf '%q\n' "$(printf %q "$V")"
		sh -c 'export -p' | grep -A1 ' V='
		env | grep -A1 --color=always --no-group-separator V=Map
		perl -MData::Dumper -e '$v = $ENV{V}; print Dumper($v), quotemeta($v), "\n"; $Data::Dumper::Useqq = 1; print Dumper($v);
			utf8::decode($v); print Dumper($v)'
		python3 -c 'if 1:
			import csv, html, json, os, re, shlex, sys, urllib.parse
			v = os.environ["V"]
			for f in repr, ascii, shlex.quote, re.escape, html.escape, json.dumps, urllib.parse.quote_plus:
				print(f(v), repr(f(v)), json.dumps(f(v)))
			print(v.encode(), json.dumps(repr(v.encode())))
			csv.writer(sys.stdout).writerow([v])'`
	for _, value := range values {
		cmd := exec.Command("bash", "-c", script)
		cmd.Env = append(cmd.Environ(), "V="+value, "LC_ALL=C.UTF-8")
		out, err := cmd.CombinedOutput()
		if err != nil || strings.Count(string(out), "otter") < 30 {
			t.Fatalf("%v: %s", err, out)
		}
		for line := range strings.Lines(stream(oneValue(value), string(out), 5)) {
			if strings.Contains(line, "otter") {
				t.Errorf("%q shows in %q", value, line)
			}
		}
	}
}

func TestAValueIsHiddenAsOtherToolsQuoteIt(t *testing.T) {
	wantMasked(t, oneValue("Maple'é$otter"), map[string]string{
		`'Maple''é$otter'`:          `'*'`, // SQL, YAML
		"\"Maple'é`$otter\"":        `"*"`, // PowerShell
		`"Maple\'\u{e9}$otter"`:     `"*"`, // Rust
		`Maple'é$$otter`:            `*`,   // Compose
		`Maple\'$'\303\251'\$otter`: `*`,   // zsh
		`Maple%27%E9%24otter`:       `*`,   // JavaScript's escape
		`Maple'e$otter`:             `Maple'e$otter`,
	})
}

func TestALongNumberIsHiddenHoweverItIsGrouped(t *testing.T) {
	for _, between := range []string{".", ":", "/", " · ", "•", " | "} {
		wantMasked(t, oneValue("4111222233334444"), map[string]string{
			strings.Join([]string{"4111", "2222", "3333", "4444"}, between): "*",
		})
	}
}

func TestJSONIsHiddenHoweverItIsLaidOut(t *testing.T) {
	s := oneValue(`{"user":"bo","pin":4821,"keys":[{"pem":"BEGIN\nMIIEvQIBADAN\n","on":true}]}`)
	indented := "{\n  \"user\": \"bo\",\n  \"pin\": 4821,\n  \"keys\": [\n    {\n      \"pem\": \"BEGIN\\nMIIEvQIBADAN\\n\",\n" +
		"      \"on\": true\n    }\n  ]\n}\n"
	wantMasked(t, s, map[string]string{
		indented: "*\n",
		strings.ReplaceAll(indented, ": ", "\x1b[0m\x1b[1;39m:\x1b[0m \x1b[0;32m"):            "*\n",
		`{'user': 'bo', 'pin': 4821, 'keys': [{'pem': 'BEGIN\nMIIEvQIBADAN\n', 'on': True}]}`: "*",
		"{\n \"pin\": 4821,\n \"user\": \"bo\"\n}":                                            "{\n \"*,\n \"*\"\n}",
		"MIIEvQIBADAN": "*",
		"the user bo":  "the user bo",
	})
}

func TestAShortValueIsHiddenOnlyAsAWholeWord(t *testing.T) {
	s := New(map[string]string{"ssl": "1", "zip": "90210"}, func(name string) string { return "[" + name + "]" })
	wantMasked(t, s, map[string]string{
		"Applied 12 of 31, 11 and 111":    "Applied 12 of 31, 11 and 111",
		"order 4902107 is 1.5 or 3.90210": "order 4902107 is 1.5 or 3.90210",
		"190210 and 902101":               "190210 and 902101",
		"ssl=1, zip 90210.":               "ssl=[ssl], zip [zip].",
		`zip%3D90210 a\n90210 邮编90210`:    `zip%3D[zip] a\n[zip] 邮编[zip]`,
		"\x1b[1;31m90210\x1b[0;1m":        "\x1b[1;31m[zip]\x1b[0;1m",
	})
}
