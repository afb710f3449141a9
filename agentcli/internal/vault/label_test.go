package vault

import (
	"strings"
	"testing"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/effect"
)

func TestALabelIsNotWrittenIntoAFileAfterARelease(t *testing.T) {
	fills := testFills(t)
	writes := effect.Report{Accesses: []effect.Finding{{Effect: effect.Write}}}
	reads := effect.Report{Accesses: []effect.Finding{{Effect: effect.Read}}}
	label := []byte(`{"content":"KEY=[VAULT_API_KEY]"}`)
	must(t, fills.Guard(writes, label, time.Now()))
	must(t, fills.NoteRelease())
	must(t, fills.Guard(reads, label, time.Now()))
	must(t, fills.Guard(writes, label, time.Now().Add(GuardFor+time.Minute)))

	for params, named := range map[string]string{
		string(label): "[VAULT_API_KEY]",
		`{"edits":[{"oldText":"a","newText":"by {{vault:k3xq7m2a:email}}"}]}`: "{{vault:k3xq7m2a:email}}",
		`{"command":"echo '[VAULT_CVV]' > card"}`:                             "[VAULT_CVV]",
		`{"input":"*** Begin Patch\n-a\n+[VAULT_ZIP]\n*** End Patch"}`:        "[VAULT_ZIP]",
		`{"input":"*** Begin Patch\n-[VAULT_ZIP]\n+a\n*** End Patch"}`:        "",
		`{"old_string":"[VAULT_API_KEY]","new_string":"$VAULT_API_KEY"}`:      "",
	} {
		err := fills.Guard(writes, []byte(params), time.Now())
		if (err == nil) != (named == "") || err != nil && !strings.HasPrefix(err.Error(), named) {
			t.Errorf("%s gave %v", params, err)
		}
	}
}
