package mask

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// shortValue is the length below which a value often occurs by chance.
	shortValue = 6
	// minPart is the shortest part of a value, such as a line, that is hidden when it appears alone.
	minPart = 8
)

// A pattern is a value, or a part of one, as a row of characters.
type pattern struct {
	chars []char
	label string
	// short says that it counts only as a whole word.
	short bool
	// plain is its first two characters, if both are letters or digits.
	plain string
}

type char struct {
	spellings []string
	// divider says that a regrouping may drop it.
	divider bool
	// before is what may stand between it and the character before.
	before filler
}

// A compiler makes patterns, which share their characters' spellings.
type compiler map[string][]string

// patternsOf returns the patterns of a value, and of the parts that give it away.
func (c compiler) patternsOf(value string) []pattern {
	patterns := []pattern{c.join(value)}
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); len(line) >= minPart && line != value {
			patterns = append(patterns, c.join(line))
		}
	}
	return append(patterns, c.jsonPatterns(value)...)
}

// join makes one pattern of pieces, between which any white space or quotes may stand.
func (c compiler) join(pieces ...string) (p pattern) {
	for _, piece := range pieces {
		chars := c.charsOf(piece)
		if len(chars) > 0 {
			chars[0].before |= joint | quoting
		}
		p.chars = append(p.chars, chars...)
	}
	needed := 0
	for _, char := range p.chars {
		if !char.divider {
			needed++
		}
	}
	p.short = needed < shortValue
	if len(pieces) > 0 && len(pieces[0]) > 1 && isWordByte(pieces[0][0]) && isWordByte(pieces[0][1]) {
		p.plain = lowered(pieces[0][:2])
	}
	return p
}

func (c compiler) charsOf(text string) (chars []char) {
	dividers, anywhere := dividersOf(text)
	var after filler
	for len(text) > 0 {
		_, size := utf8.DecodeRuneInString(text)
		one := text[:size]
		text = text[size:]
		if c[one] == nil {
			c[one] = spellings(one)
		}
		divider := strings.Contains(dividers, one)
		var beside filler
		if divider {
			beside |= joint
		}
		if !isWordByte(one[0]) {
			beside |= quoting
		}
		chars = append(chars, char{c[one], divider, anywhere | after | beside})
		after = beside
	}
	return chars
}

// dividersOf returns the characters that only divide text, and what may stand
// anywhere in it. Punctuation divides a number or a date, but is part of a password.
func dividersOf(text string) (dividers string, anywhere filler) {
	const spacing, punctuation = " -\t\r\n", ",./()+"
	switch significant := strings.Trim(text, spacing+punctuation); {
	case significant == "":
		return "", gap
	case strings.Trim(significant, "0123456789"+spacing+punctuation) != "":
		return spacing, gap
	case len(significant) < shortValue:
		return spacing + punctuation, gap
	}
	return spacing + punctuation, gap | grouping
}

// firstBytes returns the bytes that a match can start with.
func (p *pattern) firstBytes() (first []byte) {
	for _, char := range p.chars {
		for _, spelling := range char.spellings {
			first = append(first, spelling[0])
		}
		if !char.divider {
			break
		}
	}
	slices.Sort(first)
	return slices.Compact(first)
}

// match returns the length of the longest spelling that data starts with, or 0.
// It is undecided if more data could change that.
func (p *pattern) match(data []byte) (length int, undecided bool) {
	if p.plain != "" && len(data) > 1 && isWordByte(data[1]) && lower(data[1]) != p.plain[1] {
		return 0, false // Most tries end here.
	}
	// A backslash may be a filler or begin a spelling, so every reading is followed at once.
	var space [2][8]int
	ends, next := append(space[0][:0], 0), space[1][:0]
	for i := range p.chars {
		char := &p.chars[i]
		if next = next[:0]; char.divider {
			next = append(next, ends...)
		}
		for _, from := range ends {
			var cut bool
			next, cut = char.endsAfter(data, from, next)
			undecided = undecided || cut
		}
		if len(next) == 0 {
			return 0, undecided
		}
		if len(next) > 1 {
			slices.Sort(next)
			next = slices.Compact(next)
		}
		ends, next = next, ends
	}
	return ends[len(ends)-1], undecided
}

// endsAfter appends each place where the character ends, if it comes next after from.
func (c *char) endsAfter(data []byte, from int, ends []int) (_ []int, cut bool) {
	at := from
	for range maxGap + 1 {
		if at == len(data) {
			return ends, true
		}
		for _, spelling := range c.spellings {
			whole, partly := startsWith(data[at:], spelling)
			if whole {
				ends = append(ends, at+len(spelling))
			}
			cut = cut || partly
		}
		if from == 0 {
			break // No filler begins a value.
		}
		length, partly := c.before.at(data[at:])
		if length == 0 {
			return ends, cut || partly
		}
		at += length
	}
	return ends, cut
}
