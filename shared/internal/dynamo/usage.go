package dynamo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// A channel counts its usage in attributes named for the day, such as
// "day20454appLarge", since an update cannot branch to start a count again.

const usagePrefix = "day"

func usageName(day int64, role wire.Role, kind string) string {
	return fmt.Sprint(usagePrefix, day, role, kind)
}

func usageKinds(usage *store.Usage) map[string]*int64 {
	return map[string]*int64{"Small": &usage.Small, "Large": &usage.Large, "Alerts": &usage.Alerts}
}

// addUsage returns the clause that counts a push, and adds its values.
func addUsage(day int64, push store.Push, values item) string {
	var adds []string
	for kind, amount := range usageKinds(&push.Usage) {
		if *amount > 0 {
			adds, values[":"+kind] = append(adds, usageName(day, push.From, kind)+" :"+kind), number(*amount)
		}
	}
	return clause("ADD", adds)
}

func usageOn(day int64, role wire.Role, channel item) (usage store.Usage) {
	for kind, amount := range usageKinds(&usage) {
		*amount = channel.number(usageName(day, role, kind))
	}
	return usage
}

// pastUsage names the counts for a push to remove: yesterday's, and any older
// ones that this process saw in its last push to the channel.
func (s *Store) pastUsage(day int64, push store.Push) []string {
	seen, _ := s.stale.LoadAndDelete(push.Channel)
	names, _ := seen.([]string)
	for kind := range usageKinds(&push.Usage) {
		names = append(names, usageName(day-1, push.From, kind))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !isUsageBefore(day, name) })
}

func (s *Store) notePastUsage(day int64, id string, channel item) {
	var names []string
	for name := range channel {
		if isUsageBefore(day-1, name) {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		s.stale.Store(id, names[:min(len(names), maxStale)])
	}
}

// maxStale keeps an update's expression within DynamoDB's 4 KB.
const maxStale = 50

func isUsageBefore(day int64, name string) bool {
	var counted int64
	_, err := fmt.Sscanf(name, usagePrefix+"%d", &counted)
	return err == nil && counted < day
}

func clause(verb string, parts []string) string {
	if len(parts) == 0 {
		return ""
	}
	return " " + verb + " " + strings.Join(parts, ", ")
}
