package shell

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// unreadScripts matches well-known scripts that are treated as programs. They
// are long, generated, and full of commands held in variables.
const unreadScripts = "gradlew|mvnw|configure|config.status|libtool|nvm.sh|activate|conda.sh|sdkman-init.sh|asdf.sh|" +
	"oh-my-zsh.sh|emsdk_env.sh|*completion*"

// installed matches the folders of installed programs.
const installed = "/bin/*|/sbin/*|/usr/*|/etc/profile*|/etc/bash*|/opt/homebrew/*|/nix/store/*|/snap/*|" +
	"*/node_modules/.bin/*"

// Script returns the text of a script that is about to run, if it can be read.
func (c *Call) Script(file word.Word) (word.Word, bool) {
	in := c.Open(file)
	_, written := c.Written(file)
	switch name := file.Base(); {
	case written || in.Text == c.In.Text && file.HasPrefix("/dev/"):
		if in.Unknown() {
			c.Found(effect.Opaque, "runs a script that the command itself fetches or generates")
			return word.Word{}, false
		}
	case name.HasGap() && !strings.Contains(name.AfterGaps(), ".") || name.HasGlob():
		c.Found(effect.Opaque, "runs a script that is not known until it runs: "+file.Brief())
		return word.Word{}, false
	case !c.Scope.Local() || name.Like(unreadScripts) || c.Scope.Abs(file).Like(installed):
		return word.Word{}, false
	case c.isUnplaced(file):
		c.Found(effect.Opaque, "runs "+file.Brief()+" from a folder that is not known until it runs")
		return word.Word{}, false
	}
	c.Names(file)
	text, _ := c.Contents(in)
	if text.Empty() || effect.IsCompiled(text.String()) {
		return word.Word{}, false
	}
	c.recordCode(in, text)
	return plainText(text), text.Len() <= effect.MaxCommand
}

// isUnplaced reports whether a file may well be a script, in a folder that is not known. What
// a variable's bin folder holds, or a well-known name, is taken for an installed program.
func (c *Call) isUnplaced(file word.Word) bool {
	abs := c.Scope.Abs(file)
	if !abs.HasGap() && (!abs.HasGlob() || c.Exists(abs)) {
		return false
	}
	if abs.Like("*.sh|*.bash|*.zsh") {
		return true
	}
	isProgram := abs.Like("*/bin/*|*/.bin/*|"+word.Gap("PATH").String()+"/*") || c.w.programs.Knows(ProgramName(file))
	return !isProgram && !abs.Base().Like(".env*|*.env|env|.*rc|.*profile")
}

// RunScript runs the text of the script that the call names.
func (c *Call) RunScript(text word.Word) {
	c.Within(c.Scope.fileKey(c.Path), func() { c.Shell(c.Scope, text, append(word.List{c.Path}, c.Args...)...) })
}

// Within runs body as that of a named script, unless the script is already running.
func (c *Call) Within(script string, body func()) {
	if c.w.active[script] > 1 {
		return
	}
	c.w.active[script]++
	c.w.scripts++
	body()
	c.w.scripts--
	c.w.active[script]--
}

// RunInput runs the call's input as shell text.
func (c *Call) RunInput(s Scope, args ...word.Word) {
	in := c.In
	c.In = Stream{}
	text, ok := c.Code(in)
	// A file that is only redirected is a named script, which may be missing.
	if !ok && !in.Redirected {
		text = word.Unknown()
	}
	if text.Hidden() && !in.Redirected && !in.Whole || text == word.Unknown() {
		c.Found(effect.Opaque, "runs whatever is piped into "+c.Name)
		c.Types(s, in.Hint)
	}
	if text != word.Unknown() {
		c.Shell(s, text, args...)
	}
}

// sourceFile handles `source` and `.`.
func (c *Call) sourceFile() outcome {
	file, s := c.Args.At(0), c.Scope
	c.Reads(file)
	text, ok := c.Script(file)
	c.w.sourcedUnread = c.w.sourcedUnread || !ok
	if !ok && file.HasGap() {
		return uncertain(s.Bare()) // it could have set anything
	}
	result := uncertain(s)
	if !ok {
		return result
	}
	c.Within(s.fileKey(file), func() {
		if len(c.Args) > 1 {
			s.args = s.withArgs(c.Args[1:])
		}
		outer := c.w.frame.jumped
		result = c.w.source(s, text, c.In)
		end := orElse(c.w.either(c.w.end(result), c.w.frame.jumped), s)
		end.args, c.w.frame.jumped = c.Scope.args, outer
		result.ok, result.failed = &end, &end
	})
	return result
}
