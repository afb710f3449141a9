package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/agentconstitution/agent-constitution/shared/function"
)

// keyring is a folder of relay keys, each in a file named by its hash. The
// stack's hash picks the current one, so a deployment that is cut short at any
// point leaves the right key to be found.
type keyring string

func defaultKeyring() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "agent-constitution", "relay-keys")
}

func (k keyring) path(hash string) string {
	return filepath.Join(string(k), filepath.Base(hash)+".key")
}

// create stores a new key, and returns its hash.
func (k keyring) create() (string, error) {
	key := function.NewRelayKey()
	hash := function.KeyHash(key)
	err := os.MkdirAll(string(k), 0o700)
	if err == nil {
		err = renameio.WriteFile(k.path(hash), []byte(key+"\n"), 0o600)
	}
	if err != nil {
		return "", fmt.Errorf("keep the relay key in %q: %w", k, err)
	}
	return hash, nil
}

func (k keyring) find(hash string) (string, error) {
	held, err := os.ReadFile(k.path(hash))
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("this machine has no %s", k.path(hash))
	}
	if err != nil {
		return "", err
	}
	key := strings.TrimSpace(string(held))
	if function.KeyHash(key) != hash {
		return "", fmt.Errorf("%s was changed; it must hold only the key, as plain ASCII with no byte-order mark",
			k.path(hash))
	}
	return key, nil
}

// forget removes a key that no longer opens anything, so a failure does no harm.
func (k keyring) forget(hash string) { _ = os.Remove(k.path(hash)) }
