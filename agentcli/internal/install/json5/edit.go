package json5

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Document is an object's text under edit. After the first error every edit
// does nothing, and Bytes reports it. Edits keep plain JSON plain.
type Document struct {
	text []byte
	root Value
	kept [][]string
	err  error
}

// Edit starts editing text, which must hold an object.
func Edit(text []byte) *Document {
	d := &Document{}
	d.load(text)
	return d
}

// Bytes returns the text as edited, or the first error.
func (d *Document) Bytes() ([]byte, error) { return d.text, d.err }

// Get returns the value now at path.
func (d *Document) Get(path ...string) Value { return d.root.Get(path...) }

// Set puts value at path, making the objects above it. An equal value that is
// already there is left as it was written.
func (d *Document) Set(value any, path ...string) {
	if d.err != nil {
		return
	}
	above, key := path[:len(path)-1], path[len(path)-1]
	switch old, parent := d.Get(path...), d.Get(above...); {
	case parent.Kind == Missing:
		d.Set(map[string]any{key: value}, above...)
	case parent.Kind != Object:
		d.err = fmt.Errorf("%s should be an object", strings.Join(above, "."))
	case old.Kind == Missing:
		d.add(parent, d.encode(key, "")+": ", value)
	default:
		d.Replace(old, value)
	}
}

// Replace puts value in the place of old, which must have been got since the last edit.
func (d *Document) Replace(old Value, value any) {
	if d.err == nil && !Same(old.Plain(), value) {
		d.load(slices.Concat(d.text[:old.start], []byte(d.encode(value, d.indentAt(old.lead))), d.text[old.end:]))
	}
}

// Same reports whether two values mean the same in JSON.
func Same(a, b any) bool {
	var plain [2]any
	for i, value := range []any{a, b} {
		data, err := json.Marshal(value)
		if err != nil || json.Unmarshal(data, &plain[i]) != nil {
			return false
		}
	}
	return reflect.DeepEqual(plain[0], plain[1])
}

// Fail makes err the document's error, unless it has one.
func (d *Document) Fail(err error) { d.err = cmp.Or(d.err, err) }

// Keep stops Delete from removing the container at path when it is empty.
func (d *Document) Keep(path ...string) { d.kept = append(d.kept, path) }

// Append adds value to the array at path, making the array if need be.
func (d *Document) Append(value any, path ...string) {
	switch array := d.Get(path...); {
	case d.err != nil:
	case array.Kind == Missing:
		d.Set([]any{value}, path...)
	case array.Kind != Array:
		d.err = fmt.Errorf("%s should be a list", strings.Join(path, "."))
	default:
		d.add(array, "", value)
	}
}

// Delete removes the value at path, and the containers that this leaves empty.
func (d *Document) Delete(path ...string) {
	for len(path) > 0 && d.err == nil && d.Get(path...).Kind != Missing {
		isKept := slices.ContainsFunc(d.kept, func(k []string) bool { return slices.Equal(k, path) })
		if isKept && len(d.Get(path...).Items) == 0 {
			return
		}
		d.Remove(d.Get(path...))
		if path = path[:len(path)-1]; len(d.Get(path...).Items) > 0 {
			return
		}
	}
}

// Remove takes out v, which must have been got since the last edit.
func (d *Document) Remove(v Value) {
	parent, i := d.root.parentOf(v)
	if d.err != nil || i < 0 {
		return
	}
	before, after := d.text[:v.lead], d.text[max(v.end, v.comma+1):]
	// The line break before v goes too, unless it may be all that ends a comment.
	trimmed := bytes.TrimRight(before, blank)
	if startsLine(after) || !bytes.ContainsAny(before[len(trimmed):], "\r\n") {
		before = trimmed
	}
	if len(before) == parent.start+1 && len(bytes.Trim(d.text[len(d.text)-len(after):parent.end-1], blank)) == 0 {
		after = d.text[parent.end-1:]
	}
	if v.comma == 0 && i > 0 {
		comma := parent.Items[i-1].comma
		before = slices.Concat(before[:comma], before[comma+1:])
	}
	d.load(slices.Concat(before, after))
}

const blank = " \t\r\n"

func startsLine(text []byte) bool {
	return bytes.HasPrefix(text, []byte("\n")) || bytes.HasPrefix(text, []byte("\r"))
}

func (v Value) parentOf(child Value) (Value, int) {
	for i, item := range v.Items {
		if item.start == child.start {
			return v, i
		}
		if item.start < child.start && child.end <= item.end {
			return item.parentOf(child)
		}
	}
	return Value{}, -1
}

// add writes a last item into container, in the manner of those already there.
func (d *Document) add(container Value, label string, value any) {
	closer := container.end - 1
	at := len(bytes.TrimRight(d.text[:closer], blank))
	head, tail := d.text[:at], d.text[at:]
	outer := d.indentAt(container.start)
	indent, space, trailing := outer+d.step(), d.newline(), ""
	if n := len(container.Items); n == 0 {
		tail = slices.Concat([]byte(space+outer), d.text[closer:])
	} else if last := container.Items[n-1]; last.comma == 0 {
		head = slices.Concat(head[:last.end], []byte(","), head[last.end:])
	} else {
		trailing = ","
	}
	item := space + indent + label + d.encode(value, indent)
	if len(container.Items) > 0 && !bytes.ContainsAny(d.text[container.start:closer], "\r\n\u2028\u2029") {
		compact, _ := json.Marshal(json.RawMessage(d.encode(value, ""))) // encode has reported any error
		item = " " + label + string(compact)
	}
	if d.err == nil {
		d.load(slices.Concat(head, []byte(item+trailing), tail))
	}
}

func (d *Document) load(text []byte) {
	d.text = text
	if d.root, d.err = Parse(text); d.err == nil && d.root.Kind != Object {
		d.err = fmt.Errorf("it should hold an object, in { }")
	}
}

func (d *Document) encode(value any, indent string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, d.step())
	if err := encoder.Encode(value); err != nil {
		d.err = err
	}
	return strings.ReplaceAll(strings.TrimSuffix(out.String(), "\n"), "\n", d.newline())
}

// indentAt returns the indentation of the line that holds offset.
func (d *Document) indentAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// step returns one level of the document's indentation.
func (d *Document) step() string {
	if len(d.root.Items) > 0 {
		if indent := d.indentAt(d.root.Items[0].lead); indent != "" {
			return indent
		}
	}
	return "  "
}

func (d *Document) newline() string {
	if bytes.Contains(d.text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
