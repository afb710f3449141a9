#!/usr/bin/env bash
# Runs the test tiers, two at a time unless JOBS=1, since most of them often wait. Usage: test.sh [TIER...]
# A tier whose tools cannot be had is NOT RUN, which with CI=true is a failure.
set -uo pipefail
cd "$(dirname "$0")/.." || exit

export AWS_EC2_METADATA_DISABLED=true AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_ENDPOINT_URL=http://127.0.0.1:1
export PATH=$PWD/.tools/node/bin:$PWD/.tools/lint/bin:$PATH
# The binaries are built with -trimpath and no cgo, and this lets the tests share their compiled packages.
GOFLAGS="$(go env GOFLAGS) -trimpath"
export GOFLAGS CGO_ENABLED=0

# The longest come first, so that the jobs end together.
all=(go app browser hosts lint openclaw claude-code rig qemu race compat moto dist engines mcp server mounts)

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
    engines) echo firefox webkit app namespaces ;;
    compat) echo released apidiff chromium app ;;
    rig) echo moto rie ece chromium app ;;
    openclaw) echo openclaw chromium app namespaces ;;
    claude-code) echo claude-code chromium app namespaces sandbox ;;
    hosts) echo claude-code codex gemini opencode copilot openclaw namespaces sandbox ;;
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
  # The lint tier vets these.
  xargs go test -vet=off -count=1 -timeout 30m -tags "$1" -run "^($names)\$" <<<"$packages"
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
    go) go vet ./... && go test -vet=off -timeout 30m ./... ;;
    # Without the packages that call AWS, whose SDK takes minutes to compile for the race detector.
    # The planted bugs are built apart, without it.
    race)
      go list ./agentcli/... ./shared/... ./localstack/suites/faults | grep -vE '/(dynamo|sns|function)$' |
        CGO_ENABLED=1 xargs go test -vet=off -race -skip PlantedBug
      ;;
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

# prepare TIER installs a tier's tools, or records that it cannot run.
prepare() {
  local tools
  read -ra tools <<<"$(needs "$1")"
  localstack/tools.sh ${tools[@]+"${tools[@]}"} ||
    echo "NOT RUN: get its tools with localstack/tools.sh ${tools[*]}" >"$results/$1"
}

# record TIER runs a tier that no other job has taken, and records how it ended.
record() {
  [ ! -e "$results/$1" ] && mkdir "$results/$1.taken" 2>/dev/null || return 0
  local start=$SECONDS result=passed
  echo "=== $1"
  run "$1" </dev/null 2>&1 || result=FAILED
  echo "$result in $((SECONDS - start)) s" >"$results/$1"
}

# job NUMBER TIER... prints each tier's output in one piece.
job() {
  local log=$results/job$1 tier
  shift
  for tier in "$@"; do
    record "$tier" >"$log"
    cat "$log"
  done
}

[ $# -gt 0 ] || set -- "${all[@]}"
results=$(mktemp -d)
trap 'rm -r "$results"' EXIT

# The downloads go on beside the one tier that needs none.
for tier in "$@"; do prepare "$tier"; done &
[[ " $* " != *" go "* ]] || record go
wait
# This one rewrites the bundle that the others build in, so it runs alone.
[[ " $* " != *" app "* ]] || record app
if [ $# = 1 ] || [ "${JOBS:-}" = 1 ]; then
  for tier in "$@"; do record "$tier"; done
else
  # Unlike jobs started with &, the parts of a pipeline stop at an interrupt.
  { job 1 "$@" >&3 | job 2 "$@"; } 3>&1
fi

echo
failed=0
for tier in "$@"; do
  result=$(cat "$results/$tier")
  printf '%-13s%s\n' "$tier" "$result"
  [[ $result == passed* || $result == "NOT RUN"* && ${CI:-} != true ]] || failed=1
done
exit $failed
