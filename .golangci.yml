version: "2"

run:
  build-tags: [moto, browser, engines, compat, server, rig, qemu, openclaw, claudecode, hosts, dist, mounts, mcp, bench, soak, screenshots]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, nilnesserr, nolintlint, unconvert, usestdlibvars, wastedassign]
  settings:
    misspell:
      ignore-rules: [mosquitto]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
