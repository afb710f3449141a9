#!/usr/bin/env bash
# Runs the test tiers, those that need only Go first. Usage: test.sh [TIER...]
# A tier whose tools cannot be had is NOT RUN, which with CI=true is a failure.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

export AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_ENDPOINT_URL=http://127.0.0.1:1
export PATH=$PWD/.tools/node/bin:$PWD/.tools/lint/bin:$PATH
# The binaries are built with -trimpath, and this lets the tests share their compiled packages.
GOFLAGS="$(go env GOFLAGS) -trimpath"
export GOFLAGS

# needs TIER prints the tools that a tier needs.
needs() {
  case $1 in
    dist) echo ruby lint ;;
    server) echo caddy certutil systemd chromium app ;;
    qemu) echo moto rie qemu ;;
    race) echo cc ;;
    lint) echo lint ;;
    app) echo app ;;
    moto) echo moto ;;
    browser) echo chromium app released ;;
    engines) echo firefox webkit namespaces ;;
    compat) echo released apidiff chromium app ;;
    rig) echo moto rie ece chromium ;;
    openclaw) echo openclaw chromium namespaces ;;
    claude-code) echo claude-code chromium namespaces ;;
    hosts) echo claude-code codex gemini opencode copilot openclaw namespaces ;;
    mcp) echo mcp ;;
    mounts) echo namespaces ;;
  esac
}

# tagged TAG runs the tests that are written behind a build tag, and no others.
tagged() {
  local files names packages
  files=$(grep -rlE --include='*_test.go' "^//go:build (.* )?$1( |$)" agentcli functions infra localstack shared) || return
  names=$(xargs grep -hoE '^func Test[A-Za-z0-9_]+' <<<"$files" | cut -c6- | paste -sd'|' -)
  packages=$(xargs -n1 dirname <<<"$files" | sort -u | sed 's|^|./|')
  xargs go test -count=1 -timeout 30m -tags "$1" -run "^($names)\$" <<<"$packages"
}

bundle_is_current() {
  local committed status
  committed=$(mktemp -d)
  cp -R app/dist/. "$committed"
  npm --prefix app run -s build && diff -rq "$committed" app/dist
  status=$?
  rm -r "$committed"
  [ $status = 0 ] || echo "app/dist was not what the source builds. It is now: commit it."
  return $status
}

run() {
  case $1 in
    go) go vet ./... && go test ./... ;;
    race) CGO_ENABLED=1 go test -race ./agentcli/... ./shared/... ;;
    lint) golangci-lint run && find agentcli infra localstack -name '*.sh' -exec shellcheck .ci/run {} + ;;
    app)
      npm --prefix app run -s check && npm --prefix app run -s lint && npm --prefix app test -s &&
        app/node_modules/.bin/oxlint --deny-warnings agentcli && bundle_is_current
      ;;
    dist | mounts | mcp | moto | browser | compat | server | rig | qemu) tagged "$1" ;;
    # These build inside a network namespace, so the modules are fetched first.
    engines | openclaw | claude-code | hosts) go mod download && tagged "${1//-/}" ;;
    *) echo "test.sh: no tier is named $1" && false ;;
  esac
}

[ $# -gt 0 ] || set -- go dist mounts race lint app mcp moto browser engines compat server rig qemu openclaw claude-code hosts
summary='' failed=0
for tier in "$@"; do
  echo "=== $tier"
  start=$SECONDS
  read -ra tools <<<"$(needs "$tier")"
  if ! localstack/tools.sh ${tools[@]+"${tools[@]}"}; then
    result="NOT RUN: get its tools with localstack/tools.sh ${tools[*]}"
    [ "${CI:-}" != true ] || failed=1
  elif run "$tier"; then
    result="passed in $((SECONDS - start)) s"
  else
    result=FAILED failed=1
  fi
  summary+=$(printf '\n%-10s%s' "$tier" "$result")
done
echo "$summary"
exit $failed
