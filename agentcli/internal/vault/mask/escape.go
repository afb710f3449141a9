package mask

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Languages differ in which characters they escape, and each picks its own mix.
// So a value is matched a character at a time, in any of that character's spellings.

// spellings returns the ways in which programs write one character, in ASCII lower case.
func spellings(char string) []string {
	if isWordByte(char[0]) {
		return []string{lowered(char)}
	}
	r, _ := utf8.DecodeRuneInString(char)
	all := slices.Concat([]string{char, `\` + char}, byName(r), byBytes(char), byCodePoint(r))
	if r != utf8.RuneError {
		all = append(all, string(unicode.ToUpper(r)), string(unicode.ToLower(r)))
	}
	for i := range all {
		all[i] = lowered(all[i])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func byName(r rune) []string {
	if i := strings.IndexRune("\a\b\t\n\v\f\r\x1b", r); i >= 0 {
		letter := "abtnvfre"[i : i+1]
		return []string{`\` + letter, "`" + letter} // The second is PowerShell's.
	}
	if i := strings.IndexRune(`"'&<>`, r); i >= 0 {
		return []string{[]string{"&quot;", "&apos;", "&amp;", "&lt;", "&gt;"}[i]}
	}
	if strings.ContainsRune("$%{}", r) { // Templates and format strings double them.
		return []string{string(r) + string(r)}
	}
	return nil
}

// byBytes spells a character's UTF-8: for a URL, once and twice; as Python's
// bytes and Perl's do; and in octal, as shells and git do.
func byBytes(char string) (all []string) {
	var escaped []byte // Perl's quotemeta
	for _, b := range []byte(char) {
		escaped = append(escaped, '\\', b)
	}
	all = append(all, string(escaped))
	for _, format := range []string{"%%%02x", "%%25%02x", `\x%02x`, `\\x%02x`, `\x{%x}`, `\%03o`, `\\%03o`} {
		var spelled []byte
		for _, b := range []byte(char) {
			spelled = fmt.Appendf(spelled, format, b)
		}
		all = append(all, string(spelled))
	}
	return all
}

func byCodePoint(r rune) (all []string) {
	for _, format := range []string{
		`\x%02x`, `\x{%x}`, `\u{%x}`, `\U%08x`, "&#%d;", "&#%03d;", "&#x%x;", "%%%02x", "%%u%04x",
	} {
		all = append(all, fmt.Sprintf(format, r))
	}
	var units string
	for _, unit := range utf16.Encode([]rune{r}) {
		units += fmt.Sprintf(`\u%04x`, unit)
	}
	return append(all, units, strings.ReplaceAll(units, `\`, `\\`))
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isWordByte(b byte) bool { return isDigit(b) || 'a' <= lower(b) && lower(b) <= 'z' }

func lower(b byte) byte {
	if 'A' <= b && b <= 'Z' {
		return b + 'a' - 'A'
	}
	return b
}

func lowered(s string) string {
	out := []byte(s)
	for i, b := range out {
		out[i] = lower(b)
	}
	return string(out)
}
