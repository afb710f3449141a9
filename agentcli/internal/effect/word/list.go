package word

import (
	"slices"
	"strings"
)

// A List is words in order, such as a command's arguments.
type List []Word

// ListOf returns words that are certain.
func ListOf(texts ...string) List {
	list := make(List, len(texts))
	for i, text := range texts {
		list[i] = Of(text)
	}
	return list
}

// At returns the word at i, or "" past either end.
func (l List) At(i int) Word {
	if i < 0 || i >= len(l) {
		return Word{}
	}
	return l[i]
}

// Last returns the last word, or "".
func (l List) Last() Word { return l.At(len(l) - 1) }

// From returns the words from i on, or nothing past the end.
func (l List) From(i int) List { return l[min(i, len(l)):] }

// First returns at most n words.
func (l List) First(n int) List { return slices.Clip(l[:min(n, len(l))]) }

// Prepend returns a new list that starts with certain words.
func (l List) Prepend(texts ...string) List { return append(ListOf(texts...), l...) }

// Index returns the place of the first word that is like the patterns, or -1.
func (l List) Index(patterns string) int {
	return slices.IndexFunc(l, func(w Word) bool { return w.Like(patterns) })
}

// Has reports whether any word is like the patterns.
func (l List) Has(patterns string) bool { return l.Index(patterns) >= 0 }

// Without returns a new list of the words that drop does not hold for.
func (l List) Without(drop func(Word) bool) List { return slices.DeleteFunc(slices.Clone(l), drop) }

// Map returns a new list of the changed words.
func (l List) Map(change func(Word) Word) List {
	changed := make(List, len(l))
	for i, w := range l {
		changed[i] = change(w)
	}
	return changed
}

// Strings returns each word's likeliest text.
func (l List) Strings() []string {
	texts := make([]string, len(l))
	for i, w := range l {
		texts[i] = w.text
	}
	return texts
}

// Join is [strings.Join].
func (l List) Join(separator string) Word { return l.join(Of(separator)) }

func (l List) join(separator Word) Word {
	if len(l) == 1 {
		return l[0]
	}
	var b Builder
	for i, w := range l {
		if i > 0 {
			b.Add(separator)
		}
		b.Add(w)
	}
	return b.Word()
}

// Quote writes the words as shell text, with a space before each.
func (l List) Quote() Word {
	var b Builder
	for _, w := range l {
		b.Add(Of(" "))
		b.Add(w.Quote())
	}
	return b.Word()
}

// Brief writes the first few words for a summary.
func (l List) Brief() string {
	const most = 5
	var shown []string
	for _, w := range l.First(most) {
		shown = append(shown, w.Brief())
	}
	if len(l) > most {
		shown = append(shown, "…")
	}
	return strings.Join(shown, " ")
}

// BriefOr is Brief, with something to say for no words.
func (l List) BriefOr(none string) string {
	if len(l) == 0 {
		return none
	}
	return l.Brief()
}
