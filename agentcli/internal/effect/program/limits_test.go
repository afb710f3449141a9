package program_test

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/program"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

func nest(open, inner, end string, depth int) string {
	return strings.Repeat(open, depth) + inner + strings.Repeat(end, depth)
}

func TestPastALimitACommandIsOpaque(t *testing.T) {
	for name, command := range map[string]string{
		"size":          "echo " + strings.Repeat("a", effect.MaxCommand),
		"subshells":     nest("( ", "ls", " )", effect.MaxDepth+1),
		"substitutions": nest("echo $(", "ls", ")", effect.MaxDepth+1),
		"parser depth":  nest("$(", "ls", ")", 300_000),
		"defaults":      "echo " + nest("${a:-", "b", "}", effect.MaxDepth+1),
		"wrappers":      nest("sudo ", "ls", "", effect.MaxDepth+1),
		"evals":         nest("eval ", "ls", "", 100_000),
		"find":          "find . " + nest(`\( `, "-true", ` \)`, effect.MaxDepth+1),
		"statements":    strings.Repeat("a;", effect.MaxCommand/2),
		"pairs":         "cp " + strings.Repeat("a ", 20_000) + strings.Repeat("b", 500_000),
		"braces":        "echo " + strings.Repeat("{a,b}", 60),
		"doubling":      "a=aa; " + strings.Repeat("a=$a$a; ", 60),
		"arrays":        "a=(a); " + strings.Repeat(`a+=("${a[@]}"); `, 60),
		"loops":         nest("for a in 1 2 3 4 5 6 7 8; do ", "ls", "; done", 20),
		"calls":         "a() { ls; }; b() { a;a;a;a;a;a;a;a; }; c() { b;b;b;b;b;b;b;b; }; d() { c;c;c;c;c;c;c;c; }; e() { d;d;d;d;d;d;d;d; }; f() { e;e;e;e;e;e;e;e; }; f;f;f;f;f;f;f;f",
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			r := program.Shell(command, pairedEnv())
			runtime.ReadMemStats(&after)
			if !r.Has(effect.Opaque) {
				t.Errorf("got %v", r.Effects())
			}
			if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 400 {
				t.Errorf("allocated %d MiB in all", allocated)
			}
		})
	}
}

func TestLargeOrdinaryCommandsAreStillRead(t *testing.T) {
	for name, command := range map[string]string{
		"heredoc":   "cat > a <<'E'\n" + strings.Repeat("some text\n", 100_000) + "E\nrm a",
		"long line": strings.Repeat("make && ", 1000) + "rm a",
		"script":    strings.Repeat("a=1; cp a b\n", 1000) + "rm a",
		"arguments": "rm " + strings.Repeat("some/file ", 10_000),
		"nesting":   nest("( ", "rm a", " )", effect.MaxDepth-4),
		"fork bomb": ":() { : | : & }; :; rm a",
	} {
		if got := program.Shell(command, pairedEnv()).Effects(); !slices.Equal(got, []effect.Effect{effect.Delete}) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

// wrappings are ways to run shell text, in which TEXT stands bare and QUOTED as one word.
var wrappings = []string{
	"( TEXT\n)", "{ TEXT\n} 2>&1 | tail", "x=$(TEXT\n)", "cat <(TEXT\n)", "if test a; then TEXT\nfi", "while test a; do TEXT\ndone",
	"for i in 1; do TEXT\ndone", "case $a in *) TEXT\n;; esac", "false || { TEXT\n}", "true\nTEXT\ntrue",
	"eval QUOTED", "trap QUOTED EXIT", "sh -c QUOTED", "A=1 bash -lc QUOTED", "sudo -u a sh -c QUOTED", "env A=1 nohup zsh -c QUOTED &",
	"timeout 5 nice -n 1 sh -c QUOTED", "xargs -n1 sh -c QUOTED", `find a -exec sh -c QUOTED \;`, "command sh -c QUOTED",
	"ssh host QUOTED", "docker exec -i c sh -c QUOTED", "kubectl exec p -- sh -c QUOTED", "su -c QUOTED a", "watch QUOTED",
	"flock l -c QUOTED", "npx -c QUOTED", "uv run bash -c QUOTED", "sh <<< QUOTED", "printf %s QUOTED | bash",
	"printf %s QUOTED > w.sh; sh w.sh", "agentcli vault run otp why -- sh -c QUOTED", "c=QUOTED; sh -c \"$c\"",
}

// ownEffects returns the effects of a wrapping around a deletion.
func ownEffects(wrapping string) []effect.Effect {
	switch {
	case word.Like(wrapping, "sudo *|su *"):
		return []effect.Effect{effect.Delete, effect.Admin}
	case word.Like(wrapping, "ssh *|kubectl *"):
		return []effect.Effect{effect.Delete, effect.Remote}
	}
	return []effect.Effect{effect.Delete}
}

func TestNoWrapperHidesAnEffect(t *testing.T) {
	var all []sample
	for _, file := range sampleFiles(t) {
		if !strings.Contains(file, "tamper") { // another machine has no protected files
			all = append(all, samples(t, file)...)
		}
	}
	// A new shell's arguments and a script's defaults are known, so they hide nothing,
	// and a script on another machine is not read wherever it is.
	all = slices.DeleteFunc(all, func(s sample) bool {
		const knownInside = "*$@*|*$1*|*:-*|*$place*|*test.sh*"
		return len(s.Effects) == 0 || s.Effects[0] == effect.Opaque && word.Like(s.Command, knownInside) ||
			strings.Contains(s.Command, "$*")
	})
	// Wrapping can make the text invalid, and then opaque is the right answer.
	check := func(t interface{ Errorf(string, ...any) }, s sample, wrappings ...string) {
		command := s.Command
		for _, wrapping := range wrappings {
			command = strings.NewReplacer("TEXT", command, "QUOTED", word.Of(command).Quote().String()).Replace(wrapping)
		}
		r := program.Shell(command, plainEnv())
		// A container's system, and its database, are its own.
		hidden := func(e effect.Effect) bool {
			return !r.Has(e) && (e != effect.Admin && e != effect.Database || !strings.Contains(command, "docker exec"))
		}
		if slices.ContainsFunc(s.Effects, hidden) && !r.Has(effect.Opaque) {
			t.Errorf("%q: got %v, want %v", command, r.Effects(), s.Effects)
		}
	}
	for n, wrapping := range wrappings {
		for i := n % 4; i < len(all); i += 4 {
			check(t, all[i], wrapping)
		}
		if r := program.Shell(strings.NewReplacer("TEXT", "rm a", "QUOTED", "'rm a'").Replace(wrapping), effect.Env{}); !slices.Equal(r.Effects(), ownEffects(wrapping)) {
			t.Errorf("%q: got %v", wrapping, r.Effects())
		}
	}
	stacks := rapid.Custom(func(t *rapid.T) []string {
		return rapid.SliceOfN(rapid.SampledFrom(wrappings), 2, 4).Draw(t, "wrappings")
	})
	for seed := range 2000 {
		check(t, all[seed%len(all)], stacks.Example(seed)...)
	}
}

func FuzzShell(f *testing.F) {
	for _, file := range sampleFiles(f) {
		for i, s := range samples(f, file) {
			if i%4 == 0 {
				f.Add(s.Command)
			}
		}
	}
	f.Fuzz(func(t *testing.T, command string) {
		for _, finding := range program.Shell(command, machine(map[string]string{"a": command})).Findings {
			if !slices.Contains(effect.All(), finding.Effect) || finding.Summary == "" {
				t.Errorf("malformed finding %+v", finding)
			}
			for _, target := range finding.Targets {
				if target.Known && target.Kind == effect.Path && !strings.HasPrefix(target.Value, "/") {
					t.Errorf("known path %q is not absolute", target.Value)
				}
			}
		}
	})
}

func FuzzSnippet(f *testing.F) {
	f.Add(`import os as o; o.remove(f"{a}"); subprocess.run(['rm', x], shell=True) # a`)
	f.Add("s/a'/b/; unlink <*>; `rm a`; print $1 | \"sh\"")
	f.Add("DROP TABLE a; /* b */ select '\\'' -- c")
	f.Fuzz(func(_ *testing.T, code string) {
		program.Examine(pairedEnv(), func(tool effect.Tool) {
			for _, language := range []string{"python", "node", "perl", "ruby", "php", "awk", "applescript"} {
				tool.Evaluates(language, code, "")
			}
			tool.Queries(code, "")
			tool.Patches(code)
			tool.Sends(code)
		})
	})
}

func BenchmarkShell(b *testing.B) {
	env := pairedEnv()
	for b.Loop() {
		program.Shell("cd web && npm test -- --runInBand 2>&1 | tail -n 30", env)
	}
}

func FuzzMakefile(f *testing.F) {
	f.Add(recipes)
	f.Add("include Makefile\nA = $(A)$(B)$(B)\nB = $(A)$(A)\na%b: $(A)\n\t$(call A,${B}) $(\ndefine C\n")
	f.Fuzz(func(_ *testing.T, text string) {
		program.Shell("make; make ab ship; patch -p1 < Makefile", machine(map[string]string{"Makefile": text}))
	})
}
