package gemini

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/install/plan"
)

// checkTrust finds a folder in which Gemini CLI runs no hook, not even the user's own.
// Trusting it also lets the folder's own settings run code, so that is left to the user.
func checkTrust(site host.Site, project string) []host.Problem {
	trusted, err := isTrusted(site, project)
	switch {
	case err != nil:
		return []host.Problem{host.Unusable(err)}
	case trusted:
		return nil
	}
	return []host.Problem{{
		What: "Gemini CLI does not trust " + project + ", and runs no hook there",
		Fix:  "start Gemini CLI there and trust the folder, or do not use it there",
	}}
}

func isTrusted(site host.Site, project string) (bool, error) {
	forced := os.Getenv("GEMINI_CLI_TRUST_WORKSPACE")
	if forced == "false" || os.Getenv("GEMINI_RESTRICTED_MODE") == "true" {
		return false, nil
	}
	settings, _ := settingsFile(site, "").Read() // Check reports it.
	if forced == "true" || settings.Get("security", "folderTrust", "enabled").Is(false) {
		return true, nil
	}
	folders, err := plan.ReadJSON(filepath.Join(site.Dir, "trustedFolders.json"))
	// The longest entry that holds the project decides.
	trusted, longest := false, -1
	for _, entry := range folders.Items {
		folder := entry.Key
		if entry.Text == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		if holds(folder, project) && len(entry.Key) > longest {
			trusted, longest = entry.Text == "TRUST_FOLDER" || entry.Text == "TRUST_PARENT", len(entry.Key)
		}
	}
	return trusted, err
}

func holds(folder, path string) bool {
	slashed := func(path string) string {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
		return strings.TrimSuffix(path, "/") + "/"
	}
	return strings.HasPrefix(slashed(path), slashed(folder))
}
