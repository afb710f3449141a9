// Package word holds text that is only partly known before a command runs,
// such as "/tmp/$name", and the small patterns that the classifier's tables
// are written in.
package word

import (
	"iter"
	"strings"
)

// A Word is text with gaps where it cannot be known, and doubt where it is the
// likeliest value but not the only one. Any piece cut from it keeps its own
// gaps and doubt. Words can be compared with ==, and the zero value is "".
type Word struct {
	// text is what people are shown. A gap reads "${name}" or "$(…)".
	text string
	// marks is "" if all is certain, and otherwise has one mark for each byte
	// of text. A doubted empty word has a single mark.
	marks string
}

// The bits of a mark.
const (
	gap byte = 1 << iota
	doubted
	fromFiles
	fromSetup
)

// output is how a program's output is shown, and the constants after it are its marks.
const (
	output       = "$(…)"
	outputMarks  = "\x01\x01\x01\x01\x01\x01"
	fileMarks    = "\x05\x05\x05\x05\x05\x05"
	setupMarks   = "\x09\x09\x09\x09\x09\x09"
	doubtedEmpty = "\x02"
)

// Of returns text that is certain.
func Of(text string) Word { return Word{text: text} }

// Gap returns the value of a variable that is not known.
func Gap(name string) Word {
	text := "${" + name + "}"
	return Word{text, strings.Repeat(outputMarks[:1], len(text))}
}

// Unknown returns the output of a program.
func Unknown() Word { return Word{output, outputMarks} }

// FileData returns the output of a program that reads local files.
func FileData() Word { return Word{output, fileMarks} }

// Setup returns the settings that a well-known tool prints for a shell to evaluate.
func Setup() Word { return Word{output, setupMarks} }

// AnyName stands for a few characters that cannot leave a folder, such as a process id.
const AnyName = "XXXXXXXXXX"

// String returns the likeliest text, with each gap written as in a shell.
func (w Word) String() string { return w.text }

// Len is the length of [Word.String].
func (w Word) Len() int { return len(w.text) }

// Empty reports whether the likeliest text is "".
func (w Word) Empty() bool { return w.text == "" }

// Known reports whether the word has neither gap nor doubt.
func (w Word) Known() bool { return w.marks == "" }

// Plain reports whether the word is exactly one known string, and so no glob.
func (w Word) Plain() bool { return w.Known() && !w.HasGlob() }

// HasGap reports whether a part of the word could be anything.
func (w Word) HasGap() bool { return w.has(gap) }

// HasFileData reports whether a part of the word comes from local files.
func (w Word) HasFileData() bool { return w.has(fromFiles) }

// Doubted reports whether a part of the word is only the likeliest value.
func (w Word) Doubted() bool { return w.has(doubted) }

// StartsWithGap reports whether the word's start could be anything.
func (w Word) StartsWithGap() bool { return w.marks != "" && w.marks[0]&gap != 0 }

// Hidden reports whether, as shell text, the word has parts that could be any command.
func (w Word) Hidden() bool {
	for i := range len(w.marks) {
		if w.marks[i]&(gap|fromSetup) == gap {
			return true
		}
	}
	return false
}

func (w Word) has(bit byte) bool {
	for i := range len(w.marks) {
		if w.marks[i]&bit != 0 {
			return true
		}
	}
	return false
}

// Doubt returns the word as the likeliest value, but not the only one.
func (w Word) Doubt() Word {
	if w.text == "" {
		return Word{marks: doubtedEmpty}
	}
	marks := make([]byte, len(w.text))
	copy(marks, w.marks)
	for i := range marks {
		if marks[i]&gap == 0 {
			marks[i] = doubted
		}
	}
	return Word{w.text, string(marks)}
}

// Likely returns the word without its doubt.
func (w Word) Likely() Word {
	if !w.HasGap() {
		return Of(w.text)
	}
	return Word{w.text, strings.ReplaceAll(w.marks, doubtedEmpty, "\x00")}
}

// AfterGaps returns the text that follows the last gap.
func (w Word) AfterGaps() string {
	for i := len(w.marks) - 1; i >= 0; i-- {
		if w.marks[i]&gap != 0 {
			return w.text[i+1:]
		}
	}
	return w.text
}

// Slice returns the bytes from start up to end.
func (w Word) Slice(start, end int) Word {
	if w.marks == "" || w.text == "" {
		return Word{w.text[start:end], w.marks}
	}
	marks := w.marks[start:end]
	if strings.Trim(marks, "\x00") == "" {
		marks = ""
	}
	return Word{w.text[start:end], marks}
}

// From returns the bytes from start on.
func (w Word) From(start int) Word { return w.Slice(start, len(w.text)) }

// Pieces yields the stretches of the word that are each all certain, all doubted, or all gap.
func (w Word) Pieces() iter.Seq[Word] {
	return func(yield func(Word) bool) {
		if w.marks == "" || w.text == "" {
			yield(w)
			return
		}
		start := 0
		for i := 1; i <= len(w.text); i++ {
			if i < len(w.text) && w.marks[i] == w.marks[start] {
				continue
			}
			if !yield(w.Slice(start, i)) {
				return
			}
			start = i
		}
	}
}

// Map changes the text between the gaps.
func (w Word) Map(change func(string) string) Word {
	var b Builder
	for piece := range w.Pieces() {
		switch {
		case piece.Known():
			b.Add(Of(change(piece.text)))
		case piece.HasGap():
			b.Add(piece)
		default:
			b.Add(Of(change(piece.text)).Doubt())
		}
	}
	return b.Word()
}

// A Builder joins words. The zero value is empty.
type Builder struct {
	text  strings.Builder
	marks []byte
	// doubtful is set by a doubted empty word, which has no byte to mark.
	doubtful bool
}

// Add appends a word.
func (b *Builder) Add(w Word) {
	switch {
	case w.marks == "":
	case w.text == "":
		b.doubtful = true
	default:
		b.pad()
		b.marks = append(b.marks, w.marks...)
	}
	b.text.WriteString(w.text)
}

// pad marks as certain the text that has no marks yet.
func (b *Builder) pad() { b.marks = append(b.marks, make([]byte, b.text.Len()-len(b.marks))...) }

// Len is the length so far.
func (b *Builder) Len() int { return b.text.Len() }

// Word returns what was added.
func (b *Builder) Word() Word {
	if b.marks != nil {
		b.pad()
	}
	w := Word{b.text.String(), string(b.marks)}
	if b.doubtful {
		return w.Doubt()
	}
	return w
}

// Concat joins words with nothing between them.
func Concat(words ...Word) Word {
	var b Builder
	for _, w := range words {
		b.Add(w)
	}
	return b.Word()
}

// Or returns the first word that is not empty.
func Or(words ...Word) Word {
	for _, w := range words {
		if !w.Empty() {
			return w
		}
	}
	return Word{}
}
