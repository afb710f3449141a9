# Release archives. The same commit and Go version always give the same bytes.
PLATFORMS := linux_amd64 linux_arm64 darwin_amd64 darwin_arm64
STAGE     := build/dist
RELEASE    = $(STAGE)/archives/agent-constitution_$(VERSION)
# Where the archives will be published, for install.sh and the Homebrew formula.
RELEASE_URL ?= https://$(MODULE)/releases/download/$(VERSION)

.PHONY: dist completions

dist: functions completions
	rm -rf dist $(STAGE)/archives $(STAGE)/licenses
	@go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./agentcli ./infra/relay ./functions/... | sort -u | \
		while read -r module source; do \
			mkdir -p $(STAGE)/licenses/$$module && install -m 0644 "$$source"/LICEN[CS]E* $(STAGE)/licenses/$$module || exit; done
	@for platform in $(PLATFORMS); do \
		dir=$(RELEASE)_$$platform && echo "building $$platform" && mkdir -p $$dir && \
		GOOS=$${platform%_*} GOARCH=$${platform#*_} $(GOBUILD) -ldflags '$(LDFLAGS)' -o $$dir/ ./agentcli ./infra/relay && \
		cp -R LICENSE $(wildcard *.md) docs infra/relay/relay.service $(STAGE)/completions $(STAGE)/licenses $$dir || exit; done
	mkdir -p $(RELEASE)_lambda/build/functions
	cp -R LICENSE template.yaml $(STAGE)/licenses $(RELEASE)_lambda
	cp $(FUNCTIONS:%=build/functions/%.zip) $(RELEASE)_lambda/build/functions
	go run ./infra/pack $(STAGE)/archives dist '$(VERSION)' '$(RELEASE_URL)'

# Writes each shell's file under the name that the shell looks for.
completions:
	@mkdir -p $(STAGE)/completions
	@$(GOBUILD) -o $(STAGE)/host/ ./agentcli ./infra/relay
	@cd $(STAGE) && for name in agentcli relay; do \
		host/$$name completion bash >completions/$$name.bash && \
		host/$$name completion zsh >completions/_$$name && \
		host/$$name completion fish >completions/$$name.fish || exit; done
