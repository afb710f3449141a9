package makefile

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unknown is shell text for a value that is not worked out.
const unknown = "${make}"

// expand turns make's variables into shell text. One that the file does not
// define becomes the shell's, and $(shell …) a substitution. locals holds the
// automatic variables and the arguments of a $(call …).
func (f *File) expand(text string, locals map[string]string, depth int) string {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, "$")
		b.WriteString(before)
		if !found || rest == "" || !f.spend(1+len(before)/256) {
			return b.String()
		}
		var reference string
		reference, text = cutReference(rest)
		b.WriteString(f.value(reference, locals, depth+1))
	}
}

// cutReference takes what follows a "$": one character, or all within brackets.
func cutReference(text string) (reference, rest string) {
	kind := strings.IndexByte("({", text[0])
	if kind < 0 {
		return text[:1], text[1:]
	}
	open := 0
	for i := range len(text) {
		switch text[i] {
		case "({"[kind]:
			open++
		case ")}"[kind]:
			open--
		}
		if open == 0 {
			return text[1:i], text[i+1:]
		}
	}
	return text[1:], ""
}

func (f *File) value(reference string, locals map[string]string, depth int) string {
	if value, ok := locals[reference]; ok {
		return value
	}
	value, defined := f.variables[reference]
	function, argument, _ := strings.Cut(reference, " ")
	switch {
	case reference == "$":
		return "$"
	case depth > maxNesting:
		return unknown
	case defined && !f.overridden[reference]:
		return f.expand(value, locals, depth)
	case syntax.ValidName(reference):
		return "${" + reference + "}"
	case function == "shell":
		return "$( " + f.expand(argument, locals, depth) + ")"
	case function == "wildcard" || function == "strip" || function == "abspath":
		return f.expand(argument, locals, depth)
	case function == "info" || function == "warning" || function == "error":
		return ""
	case function == "call":
		return f.call(strings.Split(f.expand(argument, locals, depth), ","), depth)
	}
	return unknown
}

func (f *File) call(args []string, depth int) string {
	locals := map[string]string{}
	for i, arg := range args {
		locals[strconv.Itoa(i)] = arg
	}
	return f.value(strings.TrimSpace(args[0]), locals, depth)
}
