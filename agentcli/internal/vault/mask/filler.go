package mask

const (
	// maxGap is the most fillers between two characters of a value. It bounds what is held back.
	maxGap = 32
	// maxColour is the longest colour code.
	maxColour = 48
	escape    = 0x1b
)

// A filler is a kind of text that may stand between two characters of a value.
// Colour codes may stand anywhere.
type filler uint8

const (
	// gap regroups any value.
	gap filler = 1 << iota
	// grouping regroups a long number.
	grouping
	// joint stands only where the value itself is divided. Were a line break a
	// gap, the end of every line that might begin a value would be held back.
	joint
	// quoting is what a shell or a language adds beside a special character.
	quoting
)

// kindsOf returns the kinds of filler that one byte is.
func kindsOf(b byte) filler {
	switch b {
	case ' ', '-', '\t', '+':
		return gap
	case '.', ',', '/':
		return grouping | joint
	case '_', '|', ':':
		return grouping
	case '\n', '\r', '(', ')':
		return joint
	case '\\', '\'', '"', '`', '^', '$':
		return quoting
	}
	return 0
}

// wideGaps are the gaps of more than one byte.
var wideGaps = [...]string{
	"%20", "\u00a0", "\u00b7", "\u2022", "\u2009", "\u202f", "\u2010", "\u2011", "\u2012", "\u2013", "\u2014",
}

// escapedJoints divide text that is itself inside a quoted string.
var escapedJoints = [...]string{`\n`, `\r`, `\t`}

// at returns the length of the filler that data starts with, or whether data ends inside one.
func (allowed filler) at(data []byte) (length int, cut bool) {
	switch b := data[0]; {
	case b == escape:
		return colourAt(data)
	case b == '%' || b == 0xc2 || b == 0xe2:
		return oneOf(data, wideGaps[:])
	case b == '\\' && allowed&joint != 0:
		if length, cut = oneOf(data, escapedJoints[:]); length > 0 || cut {
			return length, cut
		}
	}
	if kindsOf(data[0])&allowed != 0 {
		return 1, false
	}
	return 0, false
}

// colourAt reads a code such as "\x1b[01;31m", or the "\x1b[K" that grep adds to it.
func colourAt(data []byte) (length int, cut bool) {
	for i, b := range data[:min(len(data), maxColour)] {
		switch {
		case i == 0 && b == escape, i == 1 && b == '[', i > 1 && isColourParameter(b):
		case i > 1 && (b == 'm' || b == 'K'):
			return i + 1, false
		default:
			return 0, false
		}
	}
	return 0, len(data) < maxColour
}

func isColourParameter(b byte) bool { return isDigit(b) || b == ';' || b == ':' }

// oneOf returns the length of the first choice that data starts with, or whether data ends inside one.
func oneOf(data []byte, choices []string) (length int, cut bool) {
	for _, choice := range choices {
		whole, partly := startsWith(data, choice)
		if whole {
			return len(choice), false
		}
		cut = cut || partly
	}
	return 0, cut
}

// startsWith compares without ASCII case. partly says that data ends before text does.
func startsWith(data []byte, text string) (whole, partly bool) {
	for i := range len(text) {
		if i == len(data) {
			return false, true
		}
		if lower(data[i]) != text[i] {
			return false, false
		}
	}
	return true, false
}
