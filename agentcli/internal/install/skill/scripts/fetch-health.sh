#!/usr/bin/env bash
# Prints stored health data, without the network: fetch-health.sh latest|history
agentcli=~/.agent-constitution/bin/agentcli
[ -x "$agentcli" ] || agentcli=$(command -v agentcli) || { echo "agentcli is missing: install it, then run 'agentcli setup'" >&2; exit 1; }
WORKSPACE=${WORKSPACE:-$(CDPATH='' cd -- "$(dirname -- "$0")/../../.." && pwd)} exec "$agentcli" health "$@"
