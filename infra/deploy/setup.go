package main

import "github.com/agentconstitution/agent-constitution/infra/internal/setupcode"

func (a *account) showSetup(setup string) error {
	code, err := setupcode.Draw(setup)
	if err != nil {
		return err
	}
	a.notef("\n%s", code)
	a.printf("Setup string: %s", setup)
	a.notef("\nScan it with your phone, or paste it into the app. It lets its holder pair through your relay, " +
		"so keep it from the agent.")
	return nil
}
