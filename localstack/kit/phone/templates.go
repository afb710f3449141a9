package phone

import (
	"encoding/json"

	"github.com/agentconstitution/agent-constitution/app"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// Templates returns the app's directive templates, all enabled.
func Templates() []message.Rule {
	var catalog struct {
		Templates []message.Rule `json:"templates"`
	}
	if err := json.Unmarshal(app.Catalog(), &catalog); err != nil {
		panic(err) // The catalog is compiled in.
	}
	for i := range catalog.Templates {
		catalog.Templates[i].Enabled = true
	}
	return catalog.Templates
}
