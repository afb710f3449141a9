package program

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

// textFlags take prose or a pattern, in most programs that have them.
const textFlags = "--message --body --title --subject --grep --notes --description --text --search -am"

// filePrograms take only the names of files as operands, and documents matches such names in any program.
const (
	filePrograms = `cat head tail less more bat wc nl ls ll tree stat file du cp mv ln rm rmdir mkdir touch chmod tee
		diff sort uniq cut find fd vi vim nvim nano code prettier eslint`
	documents = "*.md|*.mdx|*.txt|*.rst|*.pdf|*.png|*.jpg|*.svg|*.html|*.csv|*.log"
	// gitFileVerbs are git's commands of that kind.
	gitFileVerbs = "add diff log show blame status restore rm mv commit ls-files check-ignore"
)

// addTriggerWords records the program's name and words, without those that are
// only text: prose, messages, patterns.
func (c *call) addTriggerWords() {
	args := []effect.Arg{{Text: c.Name}}
	namesFiles := c.Is(filePrograms)
	for i, arg := range c.words {
		if c.Is(textPrograms) && !arg.IsFlag() || c.Is("echo printf") || c.isText(i) {
			continue
		}
		isFile := (namesFiles && !arg.IsFlag() || arg.Like(documents)) && !arg.Contains("://")
		args = append(args, effect.Arg{Text: arg.String(), File: isFile})
		namesFiles = namesFiles || c.Name == "git" && arg.In(gitFileVerbs)
	}
	c.AddArgs(args)
}

func (c *call) isText(i int) bool {
	arg, previous := c.words[i], c.words.At(i-1)
	if previous.In(textFlags) || arg.Contains("=") && arg.Before("=").In(textFlags) {
		return true
	}
	searches := i > 0 && c.words[0].Is("grep")
	isMessage := previous.Like("-m|-qm|-sm|-nm|-anm|-nam|-S|-G") || arg.HasPrefix("-m") && arg.Len() > 2
	return strings.ContainsAny(arg.String(), " \t\n") || c.Is("git hg svn jj") && (isMessage || searches)
}
