#!/usr/bin/env bash
# Asks for a vault item, and prints the path of a file that lasts 60 seconds: request-vault.sh TYPE REASON
agentcli=~/.agent-constitution/bin/agentcli
[ -x "$agentcli" ] || agentcli=$(command -v agentcli) || { echo "agentcli is missing: install it, then run 'agentcli setup'" >&2; exit 1; }
WORKSPACE=${WORKSPACE:-$(CDPATH='' cd -- "$(dirname -- "$0")/../../.." && pwd)} exec "$agentcli" vault get "$@"
