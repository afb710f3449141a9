package codex

import (
	"cmp"
	"io"

	"github.com/agentconstitution/agent-constitution/agentcli/internal/host"
)

// permissionRequest is the one event that shows a call leaving the sandbox. Only the admin's settings hook it.
const permissionRequest = "PermissionRequest"

// AdminEntries returns the hooks of the admin's settings, which may also require the sandbox.
func AdminEntries(site host.Site, sandbox bool) []host.Entry {
	if !sandbox {
		return Entries(site)
	}
	leaving := object{"matcher": "^(Bash|apply_patch)$", "hooks": []object{hooks(site)[preToolUse]}}
	return append(Entries(site), host.Entry{Event: permissionRequest, Value: leaving})
}

// writePermission prints nothing to leave the request to Codex's own prompt.
func writePermission(w io.Writer, reply host.Reply) error {
	decision := object{"behavior": "deny", "message": cmp.Or(reply.Reason, denied)}
	switch reply.Decision {
	case host.Pass, host.Ask:
		return nil
	case host.Approve:
		decision = object{"behavior": "allow"}
	}
	return host.WriteJSON(w,
		object{"hookSpecificOutput": object{"hookEventName": permissionRequest, "decision": decision}})
}
