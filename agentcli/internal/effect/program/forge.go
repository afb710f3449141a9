package program

import (
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/argv"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect/shell"
)

// forge handles gh and glab, whose `api` is an HTTP client.
func (c *call) forge() {
	if !c.Args.At(0).In("api") {
		if argv.ReadLine(c.Args).Fits("pr|mr checkout") {
			c.Switches(shell.Switch{Branch: anyBranch()})
		}
		c.byTables()
		return
	}
	const fields = "-f -F --field --raw-field"
	o := argv.Parse(c.Args[1:], fields+" -X -H -q -t --method --header --input --jq --template --hostname")
	r := request{
		method: o.Value("-X --method").String(),
		url:    o.Operands.At(0).TrimPrefix("/").Prepend("api.github.com/"),
		body:   o.Values(fields),
	}
	for _, file := range o.Values("--input") {
		c.attach(&r, file)
	}
	c.request(r)
}
