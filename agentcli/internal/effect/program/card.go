package program

import (
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/word"
)

// checkCards reports a card number in text that is being sent away.
func (c *call) checkCards(texts ...word.Word) {
	for _, text := range texts {
		if !c.Spend(1 + text.Len()/256) {
			return
		}
		if last, ok := findCard(text.String()); ok {
			c.Found(effect.CardNumber, "sends a card number ending in "+last)
		}
	}
}

// findCard returns the last four digits of the first card number in text. The
// digits may be grouped, and followed by an expiry date or a code.
func findCard(text string) (string, bool) {
	const shortest, longest = 13, 19
	text = strings.ReplaceAll(text, "%20", " ")
	for start := range len(text) {
		if !word.IsDigit(text[start]) || start > 0 && continuesWord(text[start-1]) {
			continue
		}
		var digits []byte
		group := 0
		for i := start; i < len(text) && len(digits) < longest; i++ {
			if !word.IsDigit(text[i]) {
				// Cards are printed in groups of four or more; lists of small numbers are not.
				if group < 4 || strings.IndexByte(" -+", text[i]) < 0 {
					break
				}
				group = 0
				continue
			}
			digits, group = append(digits, text[i]), group+1
			ends := i+1 == len(text) || !word.IsNameByte(text[i+1])
			if ends && len(digits) >= shortest && isIssued(string(digits)) && passesLuhn(digits) {
				return string(digits[len(digits)-4:]), true
			}
		}
	}
	return "", false
}

// isIssued reports whether a card network uses this prefix at this length,
// which keeps timestamps and most ids out.
func isIssued(number string) bool {
	switch len(number) {
	case 13:
		return number[0] == '4'
	case 14:
		return word.Like(number, "30*|36*|38*")
	case 15:
		return word.Like(number, "34*|37*")
	case 16:
		return word.Like(number, "4*|51*|52*|53*|54*|55*|22*|23*|24*|25*|26*|27*|35*|6011*|62*|64*|65*")
	case 19:
		return word.Like(number, "4*|62*")
	}
	return false
}

func passesLuhn(digits []byte) bool {
	sum := 0
	for i, digit := range digits {
		n := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			n = n*2%10 + n/5
		}
		sum += n
	}
	return sum%10 == 0
}

func continuesWord(c byte) bool { return word.IsNameByte(c) || c == '.' || c == '-' }
