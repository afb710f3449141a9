package replay

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
)

// isDocument reports whether a file is named as Gemini CLI's earlier transcripts, which are one JSON object each.
func isDocument(path string) bool {
	is, _ := filepath.Match("session-*.json", filepath.Base(path)) // The pattern is well formed.
	return is
}

// scanDocument is scan for such a file. Past damage nothing can be read, so the rest counts as one line.
func (t *transcript) scanDocument(r io.Reader, found func(string, host.Event)) (skipped int, err error) {
	err = eachMessage(r, func(message []byte) {
		for _, event := range readGemini(t, message) {
			event.Dir, event.Start = t.dir, t.dir
			found("gemini", event)
		}
	})
	if unreadable := new(fs.PathError); err == nil || errors.As(err, &unreadable) {
		return 0, err
	}
	return 1, nil
}

// eachMessage streams the list under a document's "messages".
func eachMessage(r io.Reader, use func(message []byte)) error {
	bounded := &io.LimitedReader{R: r, N: maxLine}
	decoder := json.NewDecoder(bounded)
	for {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		if token == "messages" {
			break
		}
	}
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		var message json.RawMessage
		bounded.N = maxLine
		if err := decoder.Decode(&message); err != nil {
			return err
		}
		use(message)
	}
	_, err := decoder.Token()
	return err
}
