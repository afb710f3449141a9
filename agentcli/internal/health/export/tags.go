package export

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"
)

const maxTagSize = 1 << 20

// A tagScanner splits XML at each "<". Unlike encoding/xml it is quick enough
// for gigabytes, and blind to the broken DTD and the control characters that
// iOS 16 wrote.
type tagScanner struct {
	in   *bufio.Reader
	line int // of the current tag
	// name is the tag's name, after a "/" if it is a closing tag.
	name []byte
	// text is everything from the name up to the next "<".
	text []byte
	// last is set when the input ends with this tag.
	last bool
}

func newTagScanner(r io.Reader) *tagScanner {
	return &tagScanner{in: bufio.NewReaderSize(r, maxTagSize), line: 1}
}

// next moves to the next opening or closing tag, or returns io.EOF.
func (s *tagScanner) next() error {
	if s.text == nil {
		if err := s.read(); err != nil { // what precedes the first "<"
			return err
		}
	}
	for {
		if err := s.read(); err != nil {
			return err
		}
		var err error
		switch {
		case bytes.HasPrefix(s.text, []byte("!--")):
			err = s.skipPast("-->")
		case bytes.HasPrefix(s.text, []byte("![CDATA[")):
			err = s.skipPast("]]>")
		case len(s.text) > 0 && s.text[0] != '!' && s.text[0] != '?':
			end := 1
			for end < len(s.text) && s.text[end] > ' ' && s.text[end] != '>' && s.text[end] != '/' {
				end++
			}
			s.name = s.text[:end]
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (s *tagScanner) read() error {
	if s.last {
		return io.EOF
	}
	s.line += bytes.Count(s.text, []byte("\n"))
	text, err := s.in.ReadSlice('<')
	switch {
	case err == nil:
		s.text = text[:len(text)-1]
	case errors.Is(err, io.EOF):
		s.text, s.last = text, true
	case errors.Is(err, bufio.ErrBufferFull):
		return fmt.Errorf("line %d: a tag is longer than %d MiB, so this is no Apple Health export",
			s.line, maxTagSize>>20)
	default:
		return err
	}
	return nil
}

func (s *tagScanner) skipPast(end string) error {
	for !bytes.Contains(s.text, []byte(end)) {
		if err := s.read(); err != nil {
			return err
		}
	}
	return nil
}

// A tag is the attributes of an opening tag.
type tag struct {
	attrs []attribute
	// empty is set for a tag that closes itself.
	empty bool
}

type attribute struct{ name, value string }

// parse reads the current tag's attributes into t.
func (s *tagScanner) parse(t *tag) error {
	t.attrs = t.attrs[:0]
	rest := string(s.text[len(s.name):])
	for {
		rest = trimSpace(rest)
		if t.empty = strings.HasPrefix(rest, "/>"); t.empty || strings.HasPrefix(rest, ">") {
			return nil
		}
		name, quoted, _ := strings.Cut(rest, "=")
		quoted = trimSpace(quoted)
		var value string
		var closed bool
		if quoted != "" && (quoted[0] == '"' || quoted[0] == '\'') {
			value, rest, closed = strings.Cut(quoted[1:], quoted[:1])
		}
		switch {
		case !closed && s.last:
			return errTruncated
		case !closed:
			return fmt.Errorf("line %d: the <%s> tag is damaged; export again", s.line, s.name)
		}
		t.attrs = append(t.attrs, attribute{trimSpace(name), value})
	}
}

// trimSpace drops control characters too.
func trimSpace(s string) string {
	for s != "" && s[0] <= ' ' {
		s = s[1:]
	}
	for s != "" && s[len(s)-1] <= ' ' {
		s = s[:len(s)-1]
	}
	return s
}

// raw returns the first attribute of that name with its entities intact, or "".
func (t *tag) raw(name string) string {
	for i := range t.attrs {
		if t.attrs[i].name == name {
			return t.attrs[i].value
		}
	}
	return ""
}

// get returns the text of the first attribute of that name, or "".
func (t *tag) get(name string) string { return trimSpace(html.UnescapeString(t.raw(name))) }
