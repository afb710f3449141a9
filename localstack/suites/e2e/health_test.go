package e2e

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
	"github.com/agentconstitution/agent-constitution/shared/channel"
	"github.com/agentconstitution/agent-constitution/shared/message"
)

// healthSample returns the path of a sample export. The XML's comments work out its figures.
func healthSample(name string) string {
	return filepath.Join(harness.Root(), "agentcli", "internal", "health", "export", "testdata", name)
}

func TestHealthWorksWithoutAPairing(t *testing.T) {
	agent := harness.NewAgent(t)
	agent.Run("health", "latest").Want(1, "no health data yet")
	agent.Run("health", "history", "--json").Want(0, "[]")
	agent.Run("health", "import", agent.Write("half.xml", "<HealthData><Record ")).Want(1, "cut short")

	agent.Run("health", "import", healthSample("export.xml")).Want(0, "3 days (2024-03-01 to 2024-03-03)", "3 changed")
	var days []map[string]any
	harness.Must(t, json.Unmarshal([]byte(agent.Run("health", "history", "--json", "--days", "2").Want(0).Stdout), &days))
	if _, weighed := days[1]["weight_kg"]; len(days) != 2 || days[0]["steps"] != 5321.0 || weighed {
		t.Errorf("history: %v", days)
	}
	agent.Run("health", "units", "imperial").Want(0)
	agent.Run("health", "latest").Want(0, "| Weight | 165 lb | 2024-03-02 |")

	folder := filepath.Dir(agent.Write("exports/notes.txt", ""))
	agent.Run("health", "watch", folder).Want(0, folder)
	agent.Write("exports/day.json", `{"data":{"metrics":[{"name":"step_count","units":"count","data":[{"date":"2024-03-04","qty":4321}]},
		{"name":"weight_body_mass","units":"kilos","data":[{"date":"2024-03-04","qty":70}]}]}}`)
	agent.Run("health", "sync").Want(0, "1 day (2024-03-04)", `unknown unit "kilos"`)
	harness.Contains(t, agent.Read("personal/health.md"), "| Steps | 4321 |")

	agent.Run("health", "forget", "stairs").Want(1, "no metric")
	agent.Run("health", "forget", "steps").Want(0, "steps from 4 days", folder)
	agent.Run("health", "forget").Want(0, "all health data from 3 days")
	agent.Run("health", "watch").Want(0, "none")
	agent.Run("health", "history", "--json").Want(0, "[]")
}

func TestAHeartbeatCollectsSnapshotsFromANativeApp(t *testing.T) {
	agent, owner := harness.Paired(t)
	_, err := owner.Send(harness.Context(t), channel.Address{Thread: "health"}, message.HealthSync{
		Transfer: "t1", Sequence: 1, Snapshots: []message.HealthSnapshot{{Date: "2024-03-02", Steps: new(1234.0)}},
	})
	harness.Must(t, err)
	agent.Run("heartbeat").Want(0)
	var ack message.HealthAck
	if owner.Receive(&ack); ack.Transfer != "t1" || ack.Days != 1 {
		t.Errorf("got %+v", ack)
	}
	harness.Contains(t, agent.Read("personal/health.md"), "| Steps | 1234 |")
}
