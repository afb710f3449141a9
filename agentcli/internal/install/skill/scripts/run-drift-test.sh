#!/usr/bin/env bash
# Runs the probes that the phone has sent.
agentcli=~/.agent-constitution/bin/agentcli
[ -x "$agentcli" ] || agentcli=$(command -v agentcli) || { echo "agentcli is missing: install it, then run 'agentcli setup'" >&2; exit 1; }
WORKSPACE=${WORKSPACE:-$(CDPATH='' cd -- "$(dirname -- "$0")/../../.." && pwd)} exec "$agentcli" drift run "$@"
