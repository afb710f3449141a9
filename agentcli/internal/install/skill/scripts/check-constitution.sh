#!/usr/bin/env bash
# Asks the owner, and exits with 0 only if approved: --rule TITLE --action TEXT [--reason TEXT] [--timeout SECONDS]
agentcli=~/.agent-constitution/bin/agentcli
[ -x "$agentcli" ] || agentcli=$(command -v agentcli) || { echo "agentcli is missing: install it, then run 'agentcli setup'" >&2; exit 1; }
WORKSPACE=${WORKSPACE:-$(CDPATH='' cd -- "$(dirname -- "$0")/../../.." && pwd)} exec "$agentcli" check "$@"
