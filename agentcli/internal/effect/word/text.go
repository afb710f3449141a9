package word

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// This file holds the strings package's functions, for words. Except for Is,
// the tests go by the likeliest text.

// Is reports whether the word is certainly this text.
func (w Word) Is(text string) bool { return w == Of(text) }

// In is [Among] for a word.
func (w Word) In(set string) bool { return Among(w.text, set) }

// Like is [Like] for a word.
func (w Word) Like(patterns string) bool { return Like(w.text, patterns) }

// Contains reports whether text occurs in the word.
func (w Word) Contains(text string) bool { return strings.Contains(w.text, text) }

// HasPrefix reports whether the word starts with text.
func (w Word) HasPrefix(text string) bool { return strings.HasPrefix(w.text, text) }

// HasSuffix reports whether the word ends with text.
func (w Word) HasSuffix(text string) bool { return strings.HasSuffix(w.text, text) }

// HasGlob reports whether the word has a wildcard.
func (w Word) HasGlob() bool { return HasGlob(w.text) }

// IsFlag reports whether the word is a command's flag.
func (w Word) IsFlag() bool { return len(w.text) > 1 && w.text[0] == '-' }

// Lower returns the likeliest text in lower case, for comparing.
func (w Word) Lower() string { return strings.ToLower(w.text) }

// Append adds certain text at the end.
func (w Word) Append(text string) Word { return Concat(w, Of(text)) }

// Prepend adds certain text at the start.
func (w Word) Prepend(text string) Word { return Concat(Of(text), w) }

// Cut is [strings.Cut].
func (w Word) Cut(separator string) (before, after Word, found bool) {
	i := strings.Index(w.text, separator)
	if i < 0 {
		return w, Word{}, false
	}
	return w.Slice(0, i), w.From(i + len(separator)), true
}

// Before returns what precedes the first of the characters, or else the whole word.
func (w Word) Before(characters string) Word {
	if i := strings.IndexAny(w.text, characters); i >= 0 {
		return w.Slice(0, i)
	}
	return w
}

// AfterLast returns what follows the last of the characters, or else the whole word.
func (w Word) AfterLast(characters string) Word {
	return w.From(strings.LastIndexAny(w.text, characters) + 1)
}

// CutPrefix is [strings.CutPrefix].
func (w Word) CutPrefix(prefix string) (Word, bool) {
	if !w.HasPrefix(prefix) {
		return w, false
	}
	return w.From(len(prefix)), true
}

// TrimPrefix is [strings.TrimPrefix].
func (w Word) TrimPrefix(prefix string) Word {
	rest, _ := w.CutPrefix(prefix)
	return rest
}

// TrimSuffix is [strings.TrimSuffix].
func (w Word) TrimSuffix(suffix string) Word {
	return w.Slice(0, len(strings.TrimSuffix(w.text, suffix)))
}

// TrimLeft is [strings.TrimLeft].
func (w Word) TrimLeft(characters string) Word {
	return w.From(len(w.text) - len(strings.TrimLeft(w.text, characters)))
}

// TrimRight is [strings.TrimRight].
func (w Word) TrimRight(characters string) Word {
	return w.Slice(0, len(strings.TrimRight(w.text, characters)))
}

// Trim is [strings.Trim].
func (w Word) Trim(characters string) Word { return w.TrimLeft(characters).TrimRight(characters) }

// TrimSpace removes the blanks and line ends around the word.
func (w Word) TrimSpace() Word { return w.Trim(" \t\r\n") }

// Split is [strings.Split].
func (w Word) Split(separator string) List {
	var parts List
	start := 0
	for part := range strings.SplitSeq(w.text, separator) {
		parts = append(parts, w.Slice(start, start+len(part)))
		start += len(part) + len(separator)
	}
	return parts
}

// Fields is [strings.Fields].
func (w Word) Fields() List { return w.fields(unicode.IsSpace) }

// FieldsBy returns the stretches between any of the characters.
func (w Word) FieldsBy(characters string) List {
	return w.fields(func(r rune) bool { return strings.ContainsRune(characters, r) })
}

func (w Word) fields(separates func(rune) bool) List {
	var fields List
	start := -1
	for i, r := range w.text {
		switch apart := separates(r) && (w.marks == "" || w.marks[i]&gap == 0); {
		case apart && start >= 0:
			fields = append(fields, w.Slice(start, i))
			start = -1
		case !apart && start < 0:
			start = i
		}
	}
	if start >= 0 {
		fields = append(fields, w.From(start))
	}
	return fields
}

// Replace puts with in place of each old.
func (w Word) Replace(old string, with Word) Word {
	if !w.Contains(old) {
		return w
	}
	return w.Split(old).join(with)
}

// Base returns a path's last element.
func (w Word) Base() Word { return w.TrimRight("/").AfterLast("/") }

// Under returns the path of a name in this folder. It keeps "..".
func (w Word) Under(name Word) Word { return Concat(w.TrimSuffix("/"), Of("/"), name) }

// Quote makes the word one word of shell text.
func (w Word) Quote() Word { return Concat(Of("'"), w.Replace("'", Of(`'\''`)), Of("'")) }

// Unescape is [Unescape] for a word.
func (w Word) Unescape() Word { return w.Map(Unescape) }

// Brief writes the word for a summary. The owner also sees the whole command.
func (w Word) Brief() string {
	end := 120
	if len(w.text) <= end {
		return w.text
	}
	for end > 0 && !utf8.RuneStart(w.text[end]) {
		end--
	}
	return w.text[:end] + "…"
}
