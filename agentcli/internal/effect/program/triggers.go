package program

import "strings"

// textFlags take prose or a pattern, in most programs that have them.
const textFlags = "--message --body --title --subject --grep --notes --description --text --search -am"

// addTriggerWords records the program's name and words, without those that are
// only text: prose, messages, patterns.
func (c *call) addTriggerWords() {
	words := []string{c.Name}
	for i, arg := range c.words {
		if !c.Is(textPrograms) && !c.isText(i) {
			words = append(words, arg.String())
		}
	}
	c.AddWords(words...)
}

func (c *call) isText(i int) bool {
	arg, previous := c.words[i], c.words.At(i-1)
	if previous.In(textFlags) || arg.Before("=").In(textFlags) || strings.ContainsAny(arg.String(), " \t\n") {
		return true
	}
	searches := i > 0 && c.words[0].Is("grep")
	return c.Is("git hg svn jj") && (previous.In("-m -qm -sm -S -G") || arg.HasPrefix("-m") || searches)
}
