package openclaw

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
	"github.com/agentconstitution/agent-constitution/agentcli/internal/state"
)

// tickLifetime is how long a tick shows that the plugin is loaded. The plugin sends one every 30 seconds.
const tickLifetime = 3 * time.Minute

func tickPath(site host.Site) string { return filepath.Join(site.State, "openclaw.pid") }

// RecordTick notes that the plugin is loaded in the Gateway with that process id, and reports whether that is news.
func RecordTick(site host.Site, pid int, now time.Time) (news bool, err error) {
	if lastTick(site, now) == pid {
		return false, state.Touch(tickPath(site), now)
	}
	return true, state.WriteFile(tickPath(site), []byte(strconv.Itoa(pid)+"\n"))
}

// Running implements host.Service. It needs the process as well as the time,
// because a Gateway that is restarted starts without a plugin that fails to load.
func (Host) Running(site host.Site, now time.Time) []host.Problem {
	if pid := lastTick(site, now); pid > 0 && syscall.Kill(pid, 0) == nil {
		return nil
	}
	return []host.Problem{{
		What: "it is not loaded in a running Gateway",
		Fix: "run `openclaw gateway restart`; if that does not help, " +
			"`openclaw plugins inspect " + gatePlugin + " --runtime` says why",
	}}
}

// lastTick returns the process id of a recent tick, or 0.
func lastTick(site host.Site, now time.Time) int {
	if !state.Within(tickPath(site), now, tickLifetime) {
		return 0
	}
	text, _ := os.ReadFile(tickPath(site)) // Without it there was no tick.
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	return pid
}
