package codex

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/json5"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/toolcall"
)

// Codex runs a hook only if config.toml holds the hook's hash, under a key made of
// its file, its event and its position.

// positions are the keys of the hooks in hooks.json, in order.
type positions struct {
	ours   []position
	theirs []string
}

type position struct{ key, event string }

func positionsIn(settings json5.Value, site host.Site) (found positions) {
	file := hookFile(site)
	// Codex follows the links in CODEX_HOME, and not those in its default folder.
	for _, dir := range slices.Compact([]string{filepath.Clean(site.Dir), resolved(site.Dir)}) {
		for _, event := range events() {
			for g, group := range settings.Get("hooks", event).Items {
				for h, hook := range group.Get("hooks").Items {
					key := fmt.Sprintf("%s:%s:%d:%d", filepath.Join(dir, "hooks.json"), snakeCase(event), g, h)
					if file.IsOurs(hook) {
						found.ours = append(found.ours, position{key, event})
					} else {
						found.theirs = append(found.theirs, key)
					}
				}
			}
		}
	}
	return found
}

// resolved follows the links in as much of a path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return target
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

func snakeCase(event string) string { return strings.Join(toolcall.NameWords(event), "_") }

func compactJSON(value any) []byte {
	var text bytes.Buffer
	_ = host.WriteJSON(&text, value) // Strings, numbers and maps of them always encode.
	return bytes.TrimSpace(text.Bytes())
}

// hash is of the hook that Install writes, and so never trusts one that someone changed.
func hash(site host.Site, event string) string {
	hook := hooks(site)[event]
	hook["async"] = false
	return fmt.Sprintf("sha256:%x", sha256.Sum256(compactJSON(object{
		"event_name": snakeCase(event), "hooks": []object{hook},
	})))
}

// ourTrust returns the keys that trust a hook of ours, each with whether it is enabled.
func ourTrust(settings config, site host.Site) object {
	trust := object{}
	for _, event := range events() {
		ours := hash(site, event)
		for key, state := range settings.Hooks.State {
			if state.Hash == ours {
				trust[key] = state.runs(ours)
			}
		}
	}
	return trust
}

var errLayout = errors.New("its hooks.state is not laid out as Codex writes it; take that part out, and try again")

// setTrust returns config.toml with our hooks trusted where they will be, and nowhere
// else. The user's own hooks keep their trust if a removal moves them.
func setTrust(text []byte, site host.Site, before, after positions) ([]byte, error) {
	old, err := parseConfig(text)
	if err != nil {
		return nil, err
	}
	stale := ourTrust(old, site)
	for _, ours := range slices.Concat(before.ours, after.ours) {
		stale[ours.key] = true
	}
	var untrusted []position
	for _, ours := range after.ours {
		if old.Hooks.State[ours.key].runs(hash(site, ours.event)) {
			delete(stale, ours.key)
		} else {
			untrusted = append(untrusted, ours)
		}
	}

	edit := editConfig(text)
	// From the end, as add's line breaks then come out exactly.
	lastFirst := func(a, b string) int { return edit.find(b) - edit.find(a) }
	for _, key := range slices.SortedFunc(maps.Keys(stale), lastFirst) {
		edit.remove(key)
	}
	for i, key := range after.theirs {
		if i < len(before.theirs) && before.theirs[i] != key {
			edit.remove(key)
			edit.rename(before.theirs[i], key)
		}
	}
	for _, ours := range untrusted {
		edit.add(ours.key, hash(site, ours.event))
	}
	if !sameBesideTrust(text, edit.bytes()) {
		return nil, errLayout
	}
	return edit.bytes(), nil
}

// sameBesideTrust reports whether two files are valid, and differ only in hooks.state.
func sameBesideTrust(a, b []byte) bool {
	var parsed [2]object
	for i, text := range [][]byte{a, b} {
		parsed[i] = object{}
		if toml.Unmarshal(bytes.TrimPrefix(text, []byte("\uFEFF")), &parsed[i]) != nil {
			return false
		}
		hooks, _ := parsed[i]["hooks"].(object)
		if delete(hooks, "state"); len(hooks) == 0 {
			delete(parsed[i], "hooks")
		}
	}
	return reflect.DeepEqual(parsed[0], parsed[1])
}

// checkTrust leaves files that cannot be read, and hooks that are missing, for others to report.
func checkTrust(site host.Site) []host.Problem {
	settings, _ := hookFile(site).Read()
	trust, err := readConfig(configPath(site))
	skipped := func(ours position) bool { return !trust.Hooks.State[ours.key].runs(hash(site, ours.event)) }
	if err != nil || !slices.ContainsFunc(positionsIn(settings, site).ours, skipped) {
		return nil
	}
	return []host.Problem{{
		What: "Codex skips the hooks, as " + configPath(site) + " does not mark them trusted and enabled",
		Fix:  "run `agentcli init --host codex`",
	}}
}
