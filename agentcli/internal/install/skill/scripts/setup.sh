#!/usr/bin/env bash
# Writes this skill, and patches AGENTS.md and HEARTBEAT.md.
agentcli=~/.agent-constitution/bin/agentcli
[ -x "$agentcli" ] || agentcli=$(command -v agentcli) || { echo "agentcli is missing: install it, then run 'agentcli setup'" >&2; exit 1; }
WORKSPACE=${WORKSPACE:-$(CDPATH='' cd -- "$(dirname -- "$0")/../../.." && pwd)} exec "$agentcli" setup "$@"
