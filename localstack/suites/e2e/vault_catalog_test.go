package e2e

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/agentconstitution/agent-constitution/app"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// agentcli cannot hold the catalog, which comes with the whole app.
func TestVaultTypesAreTheCatalogs(t *testing.T) {
	var catalog struct{ Vault []struct{ Type string } }
	harness.Must(t, json.Unmarshal(app.Catalog(), &catalog))
	var types []string
	for _, kind := range catalog.Vault {
		types = append(types, kind.Type)
	}
	if !slices.Equal(types, message.VaultTypes()) {
		t.Errorf("the catalog has %v, and agentcli %v", types, message.VaultTypes())
	}
}
