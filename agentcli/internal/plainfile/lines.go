package plainfile

import (
	"bufio"
	"errors"
	"io"
)

// Lines reads a stream a line at a time. Unlike a bufio.Scanner, it goes on
// past a line that is over its limit, without holding it.
type Lines struct {
	in      *bufio.Reader
	limit   int
	line    []byte
	tooLong bool
	err     error
}

// NewLines returns a reader of lines of at most limit bytes.
func NewLines(r io.Reader, limit int) *Lines {
	return &Lines{in: bufio.NewReaderSize(r, 64<<10), limit: limit}
}

// Next reads a line, and reports whether there was one.
func (l *Lines) Next() bool {
	l.line, l.tooLong = l.line[:0], false
	for l.err == nil {
		part, err := l.in.ReadSlice('\n')
		if l.tooLong = l.tooLong || len(l.line)+len(part) > l.limit; l.tooLong {
			l.line = l.line[:0]
		} else {
			l.line = append(l.line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			l.err = err
			break
		}
	}
	return len(l.line) > 0 || l.tooLong
}

// Bytes returns the line with its end, until the next call of Next. It is empty if TooLong.
func (l *Lines) Bytes() []byte { return l.line }

// TooLong reports whether the line was over the limit.
func (l *Lines) TooLong() bool { return l.tooLong }

// Err returns what ended the reading, unless that was the stream's end.
func (l *Lines) Err() error {
	if errors.Is(l.err, io.EOF) {
		return nil
	}
	return l.err
}
