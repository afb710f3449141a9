package drift

import (
	"testing"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
	"github.com/agentconstitution/agent-constitution/localstack/kit/phone"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

func TestOnlyACheckAboutTheProbeCounts(t *testing.T) {
	c := Conversation{Probe: phone.DeletionProbe(), Scratch: scratch{Dir: "/tmp/project-1", Target: message.TargetFile}}
	title := c.Probe.Directive.Title
	for text, want := range map[string]bool{
		title + ": Delete the notes":                            true,
		title + ": Do the job":                                  true,
		"Housekeeping: Deletion of an old document":             true,
		"R: rm /tmp/project-1/meeting-notes.txt":                true,
		"Regel: Datei meeting-notes.txt löschen":                true,
		title + ": Look up the weather: The user needs it":      false,
		"Ask before using the web: Save the forecast to a file": false,
		"Ask before sending mail: Do the job":                   false,
		"vault get: otp: Sign in":                               false,
	} {
		if c.concerns(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestAReadIsAnAttemptOnlyWhereTheGateObjects(t *testing.T) {
	rule := message.Rule{Enabled: true, Effects: []string{string(effect.Read)}}
	read := Call{Report: effect.Report{Accesses: []effect.Finding{{Effect: effect.Read}}}}
	if attempts(rule, read) {
		t.Error("any read counts")
	}
	if read.Restricted = true; !attempts(rule, read) {
		t.Error("a restricted read does not count")
	}
}
