// Package mask hides known values in text that should not have held them. It
// finds a value in either case, regrouped, coloured, or quoted as shells, common
// languages, URLs and HTML do it. A short value counts only as a whole word:
// hiding the 1 of every 12 would both spoil the text and give the value away.
// It is for accidents: a program that wants to show a value can always encode
// it some other way.
package mask

import (
	"io"
	"maps"
	"slices"
)

// Set is the values to hide. It is safe for concurrent use.
type Set struct {
	byFirst [256][]*pattern
}

// New returns the Set that shows label(name) in place of each named value.
func New(values map[string]string, label func(name string) string) *Set {
	s, c := new(Set), compiler{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, p := range c.patternsOf(values[name]) {
			p.label = label(name)
			for _, first := range p.firstBytes() {
				s.byFirst[first] = append(s.byFirst[first], &p)
			}
		}
	}
	return s
}

// longest returns the longest value that starts at data[at], and whether more
// data could change that. The text up to hidden belongs to an earlier value.
func (s *Set) longest(data []byte, at, hidden int) (length int, found *pattern, undecided bool) {
	for _, p := range s.byFirst[lower(data[at])] {
		n, more := p.match(data[at:])
		if n == 0 && !more {
			continue
		}
		if p.short && !follows(data, at, hidden) && !startsWord(data[max(0, at-maxColour):at], data[at]) {
			continue
		}
		undecided = undecided || more
		if n > 0 && p.short {
			ends, more := s.endsWord(data[at:], n, p, 1)
			if undecided = undecided || more; !ends {
				continue
			}
		}
		if n > length {
			length, found = n, p
		}
	}
	return length, found, undecided
}

// follows reports whether data[at] comes within a hidden value, or right after it or its dot.
func follows(data []byte, at, hidden int) bool {
	return at <= hidden || at == hidden+1 && at > 0 && data[at-1] == '.'
}

// Page hides the values in a whole text.
func (s *Set) Page(text string) string {
	w := s.Writer(nil)
	w.data = []byte(text)
	w.scan(true)
	return string(w.out)
}

// Writer hides the values in a stream, however it is cut into writes. It holds
// back only an ending that may be the start of a value, for as long as it may.
type Writer struct {
	set *Set
	to  io.Writer
	// data is a little of what was written out, and from next on what is held back.
	data, out []byte
	next      int
	// hidden is where the last value ends in data. It is negative if that is before data begins.
	hidden int
	// last is that value's label.
	last   string
	report Report
}

// A Report says what a Writer did to its stream.
type Report struct {
	// Labels are those that stand in for a value somewhere, in order of appearance.
	Labels []string
	// Binary says that the stream has bytes that no text has.
	Binary bool
}

// Writer returns a Writer that writes to w. Close it at the stream's end.
func (s *Set) Writer(w io.Writer) *Writer { return &Writer{set: s, to: w, hidden: -2} }

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (int, error) {
	w.report.Binary = w.report.Binary || slices.ContainsFunc(p, isBinary)
	w.data = append(w.data, p...)
	return len(p), w.flush(false)
}

// isBinary reports whether b is a control that terminals do not use, or is never in UTF-8.
func isBinary(b byte) bool { return b < '\a' || '\r' < b && b < ' ' && b != escape || b > 0xf4 }

// Close writes what was held back.
func (w *Writer) Close() error { return w.flush(true) }

// Report says what has been written so far.
func (w *Writer) Report() Report { return w.report }

func (w *Writer) flush(final bool) error {
	w.out = w.out[:0]
	w.scan(final)
	done := max(0, w.next-maxColour)
	w.data = append(w.data[:0], w.data[done:]...)
	w.next, w.hidden = w.next-done, max(w.hidden-done, -2)
	if len(w.out) == 0 {
		return nil
	}
	_, err := w.to.Write(w.out)
	return err
}

// scan moves data to out with its values hidden, up to the first byte that may
// begin an unfinished value. Every position is tried, even within a match, so
// that one value cannot uncover another by overlapping its start.
func (w *Writer) scan(final bool) {
	for ; w.next < len(w.data); w.next++ {
		at := w.next
		length, found, undecided := w.set.longest(w.data, at, w.hidden)
		switch {
		case undecided && !final:
			return
		case length > 0 && at+length > w.hidden:
			w.hide(found.label, at < w.hidden)
			w.hidden = at + length
		case at >= w.hidden:
			w.out = append(w.out, w.data[at])
		}
	}
}

func (w *Writer) hide(label string, overlaps bool) {
	if !overlaps || label != w.last {
		w.out = append(w.out, label...)
	}
	w.last = label
	if !slices.Contains(w.report.Labels, label) {
		w.report.Labels = append(w.report.Labels, label)
	}
}
