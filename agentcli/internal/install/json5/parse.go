// Package json5 reads JSON5, and so JSON, and edits it in place. The hosts'
// settings files belong to the user: an edit changes only the bytes of the
// value concerned, and leaves comments, order and spacing as they were.
package json5

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxDepth is how deeply objects and arrays may nest.
const MaxDepth = 200

// Kind is the type of a value.
type Kind int

// The kinds of value. A Literal is a number, true, false or null.
const (
	Missing Kind = iota
	Literal
	String
	Array
	Object
)

// Value is a value and its place in the text. The zero Value is Missing.
type Value struct {
	Kind  Kind
	Key   string  // its name, in an object
	Text  string  // a String's content, or a Literal as written
	Items []Value // an Array's elements or an Object's members

	lead       int // where the key starts, or else the value
	start, end int
	comma      int // where the comma after it is, or 0
}

// Get follows keys down through objects. Of two equal keys the last counts.
func (v Value) Get(path ...string) Value {
	for _, key := range path {
		var found Value
		for _, item := range v.Items {
			if v.Kind == Object && item.Key == key {
				found = item
			}
		}
		v = found
	}
	return v
}

// Is reports whether v is that boolean.
func (v Value) Is(b bool) bool { return v.Kind == Literal && v.Text == strconv.FormatBool(b) }

// Has reports whether v is an array that holds the string s.
func (v Value) Has(s string) bool {
	for _, item := range v.Items {
		if v.Kind == Array && item.Kind == String && item.Text == s {
			return true
		}
	}
	return false
}

// Plain returns v as the maps, slices and scalars of encoding/json. Marshalled,
// it is the same however the text was spaced, quoted and ordered.
func (v Value) Plain() any {
	switch v.Kind {
	case Object:
		members := make(map[string]any, len(v.Items))
		for _, item := range v.Items {
			members[item.Key] = item.Plain()
		}
		return members
	case Array:
		elements := make([]any, len(v.Items))
		for i, item := range v.Items {
			elements[i] = item.Plain()
		}
		return elements
	case Missing:
		return nil
	}
	if v.Kind == Literal && json.Valid([]byte(v.Text)) {
		return json.RawMessage(v.Text)
	}
	return v.Text
}

// Parse reads one value. Its error names the line, where one is at fault.
func Parse(text []byte) (Value, error) {
	if bytes.IndexByte(text, 0) >= 0 {
		return Value{}, errors.New("it is not UTF-8 text: save it again as UTF-8")
	}
	p := parser{text: text}
	v := p.value(0)
	if p.skip(); p.at < len(text) {
		p.fail("text after the end")
	}
	if p.err != nil {
		return Value{}, p.err
	}
	return v, nil
}

type parser struct {
	text []byte
	at   int
	err  error
}

// fail keeps the first error and moves to the end, which stops every loop.
func (p *parser) fail(what string) {
	if next, _ := utf8.DecodeRune(p.text[p.at:]); strings.ContainsRune("“”‘’", next) {
		what = `it has curly quotes: type straight ones (")`
	}
	if p.err == nil {
		p.err = fmt.Errorf("line %d: %s", 1+bytes.Count(p.text[:p.at], []byte("\n")), what)
	}
	p.at = len(p.text)
}

func (p *parser) take(s string) bool {
	if !bytes.HasPrefix(p.text[p.at:], []byte(s)) {
		return false
	}
	p.at += len(s)
	return true
}

// run consumes the longest run of characters that ok accepts.
func (p *parser) run(ok func(rune) bool) string {
	from := p.at
	p.at = len(p.text) - len(bytes.TrimLeftFunc(p.text[from:], ok))
	return string(p.text[from:p.at])
}

func (p *parser) skip() {
	for {
		p.run(func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
		switch {
		case p.take("//"):
			p.run(func(r rune) bool { return r != '\n' && r != '\r' && r != '\u2028' && r != '\u2029' })
		case p.take("/*"):
			n := bytes.Index(p.text[p.at:], []byte("*/"))
			if n < 0 {
				p.fail("a comment is never closed")
				return
			}
			p.at += n + len("*/")
		default:
			return
		}
	}
}

func (p *parser) value(depth int) Value {
	p.skip()
	v := Value{lead: p.at, start: p.at}
	switch {
	case depth > MaxDepth:
		p.fail("nested too deeply")
	case p.take("{"):
		v.Kind, v.Items = Object, p.items("}", depth)
	case p.take("["):
		v.Kind, v.Items = Array, p.items("]", depth)
	case p.take(`"`), p.take("'"):
		v.Kind, v.Text = String, p.quoted()
	default:
		v.Kind, v.Text = Literal, p.run(func(r rune) bool { return inName(r) || r == '.' || r == '+' || r == '-' })
		if !isLiteral(v.Text) {
			p.fail("a value is expected")
		}
	}
	v.end = p.at
	return v
}

func (p *parser) items(closer string, depth int) []Value {
	var items []Value
	for p.skip(); p.err == nil && !p.take(closer); p.skip() {
		if n := len(items); n > 0 && items[n-1].comma == 0 {
			p.fail("a comma or " + closer + " is expected")
		}
		lead, key := p.at, ""
		if closer == "}" {
			key = p.key()
		}
		item := p.value(depth + 1)
		item.lead, item.Key = lead, key
		if p.skip(); p.take(",") {
			item.comma = p.at - 1
		}
		items = append(items, item)
	}
	return items
}

func (p *parser) key() (key string) {
	if p.take(`"`) || p.take("'") {
		key = p.quoted()
	} else if key = p.run(inName); key == "" {
		p.fail("a name or } is expected")
	}
	if p.skip(); !p.take(":") {
		p.fail("a colon is expected")
	}
	return key
}

// quoted reads a string whose opening quote has been taken. It respells what
// only JSON5 allows, and leaves the decoding to encoding/json.
func (p *parser) quoted() string {
	quote := string(p.text[p.at-1])
	asJSON := []byte{'"'}
	for !p.take(quote) {
		switch {
		case p.at == len(p.text) || p.text[p.at] == '\n':
			p.fail("a string is never closed")
			return ""
		case p.take("\\\r\n"), p.take("\\\n"):
		case p.take(`\x`):
			asJSON = append(asJSON, `\u00`...)
		case p.take(`\0`):
			asJSON = append(asJSON, `\u0000`...)
		case p.take(`\v`):
			asJSON = append(asJSON, `\u000b`...)
		default:
			escaped := p.take(`\`)
			r, size := utf8.DecodeRune(p.text[p.at:])
			p.at += size
			if r < ' ' {
				asJSON = fmt.Appendf(asJSON, `\u%04x`, r)
				continue
			}
			if r == '"' || escaped && strings.ContainsRune(`\bfnrtu`, r) {
				asJSON = append(asJSON, '\\')
			}
			asJSON = utf8.AppendRune(asJSON, r)
		}
	}
	asJSON = append(asJSON, '"')
	if bytes.IndexByte(asJSON, '\\') < 0 {
		return string(asJSON[1 : len(asJSON)-1])
	}
	var s string
	if json.Unmarshal(asJSON, &s) != nil {
		p.fail("a string has a bad escape")
	}
	return s
}

func inName(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isLiteral(s string) bool {
	if json.Valid([]byte(s)) {
		return true
	}
	_, notFloat := strconv.ParseFloat(s, 64)
	_, notInt := strconv.ParseInt(s, 0, 64)
	return notFloat == nil || notInt == nil
}
