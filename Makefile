PREFIX  ?= /usr/local
BIN     := bin
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
MODULE  := github.com/agentconstitution/agent-constitution
GOBUILD := CGO_ENABLED=0 go build -trimpath -buildvcs=false
# Packing the functions closer keeps agentcli within its 13 MB.
LDFLAGS := -s -w -funcalign=16 -X main.version=$(VERSION)
NPM     := PATH="$(CURDIR)/.tools/node/bin:$$PATH" npm --prefix app

FUZZTIME ?= 10s

.PHONY: build install run demo app test bench soak fuzz

build:
	$(GOBUILD) -ldflags '$(LDFLAGS)' -o $(BIN)/ ./agentcli ./infra/relay ./localstack/cmd/testphone

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 0755 $(BIN)/agentcli $(BIN)/relay '$(DESTDIR)$(PREFIX)/bin/'

run: build
	$(BIN)/relay

demo: build
	@$(GOBUILD) -o build/ ./localstack/cmd/demo
	@build/demo $(BIN)

# Rebuilds the committed bundle in app/dist.
app:
	localstack/tools.sh app
	$(NPM) run build

# TIERS picks some, as in: make test TIERS="go browser"
test:
	@localstack/test.sh $(TIERS)

# RUN picks some by a pattern, as in: make bench RUN=Hook
bench:
	localstack/tools.sh chromium moto ntfy rie
	cd localstack/suites/bench && go test -trimpath -tags bench -timeout 60m -run '$(RUN)'

soak:
	localstack/tools.sh moto
	cd localstack/suites/faults && go test -trimpath -tags soak -timeout 120m -v -run Soak
	cd agentcli/internal/simulation && go test -trimpath -tags soak -timeout 240m -v -run Soak

fuzz:
	localstack/fuzz.sh $(FUZZTIME)

include $(wildcard infra/*.mk localstack/*.mk)
