version: "2"

run:
  build-tags: [moto, browser, engines, compat, server, rig, qemu, openclaw, claudecode, hosts, dist, mounts, mcp, bench, soak, screenshots]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, lll, misspell, nilnesserr, nolintlint, unconvert, usestdlibvars, wastedassign]
  settings:
    lll:
      tab-width: 4
    misspell:
      ignore-rules: [mosquitto]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      # A test's table keeps a case to a line.
      - path: _test\.go
        linters: [lll]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
