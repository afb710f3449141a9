package word

import (
	"strconv"
	"strings"
)

// Unescape interprets the backslashes of $'…', printf and most languages' strings.
func Unescape(s string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(s, `\`)
		b.WriteString(before)
		if !found || after == "" {
			return b.String()
		}
		r, width := escaped(after)
		if width == 0 {
			b.WriteByte('\\')
		} else {
			b.WriteRune(r)
		}
		s = after[width:]
	}
}

// escaped decodes what follows a backslash. A width of 0 is no escape.
func escaped(s string) (r rune, width int) {
	if i := strings.IndexByte(`abefnrtv\'"`, s[0]); i >= 0 {
		return rune("\a\b\x1b\f\n\r\t\v\\'\""[i]), 1
	}
	start, digits, base := 0, 3, 8
	if i := strings.IndexByte("xuU", s[0]); i >= 0 {
		start, digits, base = 1, 2<<i, 16
	}
	for end := min(len(s), start+digits); end > start; end-- {
		if n, err := strconv.ParseUint(s[start:end], base, 31); err == nil {
			return rune(n), end
		}
	}
	return 0, 0
}
