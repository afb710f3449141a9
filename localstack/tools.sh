#!/usr/bin/env bash
# Installs pinned test tools into .tools/. Usage: tools.sh NAME...
# A tool is installed again only when its pin changes.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.tools
# The commit that users have, and that every later one must work with.
release=a1f752b8f00b42ea048e6ac549553aa3f5cc0828

# pinned NAME PIN COMMAND... runs COMMAND unless NAME is already installed at PIN.
pinned() {
  local stamp=$tools/$1.pin pin=$2
  shift 2
  [ "$(cat "$stamp" 2>/dev/null)" = "$pin" ] && return
  "$@" >&2
  echo "$pin" >"$stamp"
}

missing() {
  echo "tools.sh: this needs $1" >&2
  return 1
}

# system PROGRAM PACKAGE finds a program that comes from the system's own packages. CI installs it.
system() {
  command -v "$1" && return
  [ "${CI:-}" = true ] || missing "$1 on PATH: apt-get install $2" || return
  apt-get update -qq &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$2"
}

conda() {
  local name=$1
  shift
  pinned "$name" "$*" micromamba create -q -y -p "$tools/$name" --override-channels -c conda-forge "$@"
}

micromamba() {
  type -P micromamba >/dev/null || missing "micromamba on PATH: brew install micromamba, or see mamba.readthedocs.io"
  command micromamba "$@"
}

npm() { PATH=$tools/node/bin:$PATH command npm --no-audit --no-fund --ignore-scripts "$@"; }

# build_release COMMIT builds a release from this repository's history, with its end-to-end tests.
build_release() (
  git -C "$root" cat-file -e "$1" || missing "the whole history: git fetch --unshallow"
  rm -rf "$tools/released"
  mkdir -p "$tools/released/source"
  git -C "$root" archive "$1" | tar -x -C "$tools/released/source"
  cd "$tools/released/source"
  make -s build BIN=../bin VERSION=released
  CGO_ENABLED=0 go test -c -trimpath -vet=off -tags browser -o ../bin/e2e.test ./localstack/e2e
)

go_install() { pinned "$1" "$2" env GOBIN="$tools/$1/bin" go install "$2"; }

# host NAME PACKAGE VERSION installs an agent's host from its makers' package.
host() {
  install node
  pinned "$1" "$3" npm install --prefix "$tools/$1" "$2@$3"
}

install() {
  case $1 in
    node) conda node nodejs=24.16.0 ;;
    moto) conda moto moto=5.1.22 cfn-lint=1.47.1 ;;
    lint) conda lint golangci-lint=2.12.2 shellcheck=0.11.0 ;;
    firefox) conda firefox firefox=157.0 geckodriver=0.37.1 ;;
    ntfy) conda ntfy ntfy=2.21.0 ;;
    # Under Debian 12's QEMU 7.2 the child of a threaded program can deadlock: QEMU bugs 285, 2846 and 3226.
    qemu) conda qemu qemu-execve-aarch64=10.2.2 ;;
    rie) go_install rie github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@v0.0.0-20261030222936-bef5c4ba774d ;;
    apidiff) go_install apidiff golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f ;;
    released) pinned released "$release" build_release "$release" ;;
    app)
      install node
      [ -d "$root/app/node_modules" ] || rm -f "$tools/app.pin"
      pinned app "$(cksum <"$root/app/package-lock.json")" npm ci --prefix "$root/app"
      ;;
    openclaw) host openclaw openclaw 2026.9.6 ;;
    claude-code) host claude-code @anthropic-ai/claude-code 2.1.358 ;;
    codex) host codex @openai/codex 0.169.0 ;;
    gemini) host gemini @google/gemini-cli 0.61.0 ;;
    opencode) host opencode opencode-ai 1.18.33 ;;
    copilot) host copilot @github/copilot 1.0.102 ;;
    mcp)
      install node
      local mcp=(@modelcontextprotocol/sdk@1.32.3 @modelcontextprotocol/server-filesystem@2026.8.31)
      pinned mcp "${mcp[*]}" npm install --prefix "$tools/mcp" "${mcp[@]}"
      ;;
    ece)
      install node
      pinned ece 1.2.0 npm install --prefix "$tools/ece" http_ece@1.2.0
      ;;
    chromium) command -v chromium || command -v chromium-browser || command -v google-chrome || system chromium chromium ;;
    caddy | ruby) system "$1" "$1" ;;
    sandbox) system bwrap bubblewrap && system socat socat && system python3 python3 ;;
    certutil) system certutil libnss3-tools ;;
    webkit) system WebKitWebDriver webkit2gtk-driver && system Xvfb xvfb ;;
    systemd) system systemd-analyze systemd ;;
    cc) command -v "$(go env CC)" || missing "a C compiler, for the race detector: apt-get install gcc" ;;
    namespaces) unshare -rnm true || missing "Linux namespaces: unshare -rnm true must work" ;;
    *)
      echo "tools.sh: no tool is named $1" >&2
      return 2
      ;;
  esac
}

mkdir -p "$tools"
for name in "$@"; do install "$name" >/dev/null; done
