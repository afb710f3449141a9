package phone

import (
	"encoding/json"

	"github.com/agentconstitution/agent-constitution/app"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// firstTemplates is how many templates `testphone rules --templates` sends.
const firstTemplates = 15

// Templates returns the app's first 15 templates, all enabled.
func Templates() []message.Rule {
	return AllTemplates()[:firstTemplates:firstTemplates]
}

// AllTemplates returns every template of the app, all enabled.
func AllTemplates() []message.Rule {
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
