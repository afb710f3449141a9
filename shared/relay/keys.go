package relay

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/agentconstitution/agent-constitution/shared/internal/api"
	"github.com/agentconstitution/agent-constitution/shared/internal/webpush"
)

// loadKeys returns the relay key, and a sender that holds the VAPID key.
func loadKeys(opts Options) (key string, sender *webpush.Sender, err error) {
	key, source := strings.TrimSpace(opts.Key), "the relay key"
	if opts.Key == "" {
		source = filepath.Join(opts.Dir, "relay.key")
		if key, err = keep(source, func() (string, error) { return api.NewSecret(), nil }); err != nil {
			return "", nil, err
		}
	}
	// A browser can send nothing else in a header.
	if key == "" || strings.ContainsFunc(key, func(c rune) bool { return c < ' ' || c > '~' }) {
		return "", nil, fmt.Errorf("%s must be one line of plain ASCII, with no byte-order mark; "+
			"remove it to have a new one made", source)
	}

	source = filepath.Join(opts.Dir, "vapid.key")
	vapid, err := keep(source, webpush.NewKey)
	if err != nil {
		return "", nil, err
	}
	if sender, err = webpush.New(webpush.Config{Key: vapid, Transport: opts.PushTransport}); err != nil {
		return "", nil, fmt.Errorf("%s: %w; restore it, or remove it and turn notifications on again in the app",
			source, err)
	}
	return key, sender, nil
}

// keep returns the secret at path, making it the first time.
func keep(path string, create func() (string, error)) (string, error) {
	held, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return strings.TrimSpace(string(held)), err
	}
	secret, err := create()
	if err != nil {
		return "", err
	}
	return secret, renameio.WriteFile(path, []byte(secret+"\n"), 0o600)
}
