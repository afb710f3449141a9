package mask

import "bytes"

const (
	// maxChain is how many short values in a row, with nothing between, count as a word.
	maxChain = 3
	// minChained is the shortest of them. A 1 beside a ZIP is only a longer number.
	minChained = 3
)

// startsWord reports whether a value that follows before, and begins with first, starts a word.
func startsWord(before []byte, first byte) bool {
	if len(before) == 0 || !isWordByte(first) {
		return true
	}
	if i := bytes.LastIndexByte(before, escape); i >= 0 {
		switch length, within := colourAt(before[i:]); {
		case within:
			return false
		case i+length == len(before):
			return true
		}
	}
	if last := len(before) - 1; before[last] == '.' {
		return last == 0 || !isDigit(before[last-1]) || !isDigit(first) // as in 3.14
	}
	return !isWordByte(before[len(before)-1]) || endsWithEscape(before)
}

// endsWithEscape reports whether text ends as in \n, %3D, \x3d or \u003d, whose last letter is none.
func endsWithEscape(text []byte) bool {
	if len(text) > 1 && text[len(text)-2] == '\\' {
		return true
	}
	for _, e := range [...]struct {
		start  string
		digits int
	}{{"%", 2}, {`\x`, 2}, {`\u`, 4}} {
		at := len(text) - e.digits
		if at > 0 && bytes.HasSuffix(text[:at], []byte(e.start)) && isHex(text[at:]) {
			return true
		}
	}
	return false
}

func isHex(digits []byte) bool { return len(bytes.Trim(digits, "0123456789abcdefABCDEF")) == 0 }

// endsWord reports whether the match of p that takes the first length bytes of
// data ends a word, or runs into another value. It is undecided if more data could change that.
func (s *Set) endsWord(data []byte, length int, p *pattern, chain int) (ends, undecided bool) {
	last, after := data[length-1], data[length:]
	if !isWordByte(last) {
		return true, false
	}
	fraction := isDigit(last) && bytes.HasPrefix(after, []byte("."))
	if fraction {
		after = after[1:]
	}
	switch {
	case len(after) == 0:
		return true, true
	case !isWordByte(after[0]), fraction && !isDigit(after[0]):
		return true, false
	case len(p.chars) < minChained:
		return false, false
	}
	end := len(data) - len(after)
	for at := 1; at <= end; at++ {
		for _, next := range s.byFirst[lower(data[at])] {
			chains := at == end && chain < maxChain && len(next.chars) >= minChained
			if next.label == p.label || next.short && !chains {
				continue
			}
			n, more := next.match(data[at:])
			found := at+n > end
			if found && next.short {
				var later bool
				found, later = s.endsWord(data[at:], n, next, chain+1)
				more = more || later
			}
			ends, undecided = ends || found, undecided || more
		}
	}
	return ends, undecided
}
