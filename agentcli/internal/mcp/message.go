package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// JSON-RPC's codes for a line that is no JSON, and for one that is no request.
const (
	codeParse   = -32700
	codeInvalid = -32600
)

const (
	methodCall   = "tools/call"
	methodCancel = "notifications/cancelled"
)

// maxDepth is how deeply a tool's arguments may nest.
const maxDepth = 200

// A request is what the proxy needs of a client's message.
type request struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
}

type callParams struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
	Meta      struct {
		ProgressToken json.RawMessage `json:"progressToken"`
	} `json:"_meta"`
}

// A refusal is the error with which the proxy answers a line that it does not pass on.
type refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// read returns the requests on a line. It refuses any line that a server could
// read otherwise than the gate does.
func read(line []byte) (requests []request, batch bool, _ *refusal) {
	line = bytes.TrimSpace(line)
	if !utf8.Valid(line) || !json.Valid(line) {
		return nil, false, &refusal{codeParse, "the line is not JSON in UTF-8"}
	}
	if bytes.IndexByte(line, '\r') >= 0 { // Some servers start a new message there.
		return nil, false, &refusal{codeInvalid, "the line has a carriage return in it"}
	}
	var messages []json.RawMessage
	if batch = line[0] == '['; !batch {
		messages = append(messages, line)
	} else if json.Unmarshal(line, &messages) != nil {
		return nil, true, &refusal{codeInvalid, "the batch cannot be read"}
	}
	for _, message := range messages {
		var r request
		if message[0] != '{' || json.Unmarshal(message, &r) != nil || !plainKeys(message, "id", "method", "params") {
			const why = "a message must be an object, with each key once and in its own case"
			return nil, batch, &refusal{codeInvalid, why}
		}
		requests = append(requests, r)
	}
	return requests, batch, nil
}

// isCall also takes the spellings that a lenient server might.
func (r request) isCall() bool { return strings.EqualFold(strings.TrimSpace(r.Method), methodCall) }

func (r request) call() (p callParams, _ *refusal) {
	if json.Unmarshal(r.Params, &p) != nil || p.Name == "" || !plainKeys(r.Params, "name", "arguments") {
		return p, &refusal{codeInvalid, "a call needs one name and one object of arguments"}
	}
	if string(p.Meta.ProgressToken) == "null" {
		p.Meta.ProgressToken = nil
	}
	if len(p.Arguments) == 0 || string(p.Arguments) == "null" {
		p.Arguments = json.RawMessage("{}")
	}
	if p.Arguments[0] != '{' || !keysOnce(json.NewDecoder(bytes.NewReader(p.Arguments)), 0) {
		return p, &refusal{codeInvalid, "the arguments must be an object, with each key once and at most 200 levels"}
	}
	return p, nil
}

// plainKeys reports whether an object has each of these keys at most once, and in no other case.
func plainKeys(object []byte, keys ...string) bool {
	dec := json.NewDecoder(bytes.NewReader(object))
	if _, err := dec.Token(); err != nil {
		return false
	}
	seen := make([]bool, len(keys))
	for dec.More() {
		token, err := dec.Token()
		key, _ := token.(string)
		if err != nil || dec.Decode(new(json.RawMessage)) != nil {
			return false
		}
		if i := slices.IndexFunc(keys, func(k string) bool { return strings.EqualFold(k, key) }); i >= 0 {
			if seen[i] || keys[i] != key {
				return false
			}
			seen[i] = true
		}
	}
	return true
}

// keysOnce reports whether no object in the next value repeats a key. Parsers differ on which one counts.
func keysOnce(dec *json.Decoder, depth int) bool {
	dec.UseNumber()
	token, err := dec.Token()
	open, nests := token.(json.Delim)
	if err != nil || !nests || depth > maxDepth {
		return err == nil && !nests
	}
	seen := map[string]bool{}
	for dec.More() {
		if open == '{' {
			token, err := dec.Token()
			key, _ := token.(string)
			if depth == 0 { // Some servers take a parameter's name in any case.
				key = strings.ToLower(strings.ToUpper(key))
			}
			if err != nil || seen[key] {
				return false
			}
			seen[key] = true
		}
		if !keysOnce(dec, depth+1) {
			return false
		}
	}
	_, err = dec.Token()
	return err == nil
}

// idKey is the same for the ways in which one id can be written.
func idKey(id json.RawMessage) string {
	var value any
	_ = json.Unmarshal(id, &value) // The line was valid JSON.
	return fmt.Sprintf("%T %v", value, value)
}

type object = map[string]any

func errorReply(id json.RawMessage, why *refusal) object {
	return object{"jsonrpc": "2.0", "id": id, "error": why}
}

func denial(id json.RawMessage, reason string) object {
	result := object{"isError": true, "content": []object{{"type": "text", "text": reason}}}
	return object{"jsonrpc": "2.0", "id": id, "result": result}
}

// progress stays far below 1, since the server's own reports must be higher.
func progress(token json.RawMessage, count int) object {
	return object{"jsonrpc": "2.0", "method": "notifications/progress", "params": object{
		"progressToken": token, "progress": float64(count) / 1e6, "message": "Waiting for the owner's approval",
	}}
}
