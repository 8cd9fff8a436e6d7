# Naming a shell makes the make 3.81 of macOS look commands up on the PATH below.
SHELL := /bin/bash
# Where scripts/setup puts a Go or Node.js when the system's is too old.
export PATH := $(CURDIR)/.tools/go/bin:$(CURDIR)/.tools/node/bin:$(PATH)

# The linter, the tests and the release share these, since another set would compile everything again.
# TESTFLAGS=-race needs CGO_ENABLED=1 on Linux.
export CGO_ENABLED ?= 0
export GOFLAGS += -trimpath

VERSION ?= $(shell scripts/version)
LDFLAGS = -X main.version=$(VERSION)
# The slowest tests go first, so that the others run beside them.
PACKAGES ?= ./cmd/turnlog ./...
TESTFLAGS ?=
WEB := npm --prefix adapters/web --silent run

GOLANGCI_LINT_VERSION := 2.12.2
GOTESTSUM_VERSION := v1.13.0
GOLANGCI_LINT := .tools/golangci-lint@$(GOLANGCI_LINT_VERSION)/bin/golangci-lint
GOTESTSUM := .tools/gotestsum@$(GOTESTSUM_VERSION)/gotestsum
# The linter finds cached results by content, but they name files by their full path. Another checkout's,
# or this one's from before a move, would be judged by files that are gone or differ.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache/$(firstword $(shell pwd -P | cksum))

.PHONY: build pages demo install dist bench generate fuzz test test-go test-web test-dist test-limits lint lint-go lint-web check
.PHONY: setup-go setup-build setup-run setup-test setup-browser setup-dist
# Two package installs at once would fight over the package manager's lock.
.NOTPARALLEL:

build: pages
	go build -tags web -ldflags "$(LDFLAGS)" -o bin/turnlog ./cmd/turnlog

pages: setup-build
	$(WEB) build

demo: setup-run build
	bin/turnlog demo

install: setup-run pages
	go install -tags web -ldflags "$(LDFLAGS)" ./cmd/turnlog
	@echo "Installed $$(go list -f '{{.Target}}' ./cmd/turnlog)"

# PLATFORMS picks some, as in PLATFORMS='linux/amd64 darwin/arm64'.
dist: setup-dist pages
	rm -rf dist
	scripts/dist "$(VERSION)" dist $(PLATFORMS)

# BENCH takes names and flags, as in BENCH='append --rounds 3'.
bench: setup-run
	go run ./cmd/turnlog-bench $(BENCH)

# Writes the references in docs, and takes additions into .ci/baseline.
generate: setup-go
	TURNLOG_GENERATE=1 go test -count=1 -run 'Promise$$|ReferenceIsCurrent$$' \
		./domain/catalog ./adapters/{api,client,config,mcp,postgres} ./cmd/turnlog

# FUZZ takes a time for each target and a pattern, as in FUZZ='5m planfile'.
fuzz: setup-go
	scripts/fuzz $(FUZZ)

test: test-go test-web test-dist

# Many packages start a database and agents of their own, so only two run at a time.
# Their tests mostly wait for other processes. `make lint` does the vetting.
test-go: setup-test $(GOTESTSUM)
	$(GOTESTSUM) --format pkgname --format-hide-empty-pkg -- -vet=off -p 2 -parallel 4 -timeout 15m $(TESTFLAGS) $(PACKAGES)

test-web: setup-browser build
	$(WEB) test

test-dist: setup-run setup-dist pages
	go test -vet=off -count=1 -tags dist -run Install ./scripts/packaging

# It waits out the longest limits, so CI does not call it.
test-limits: setup-run setup-build
	go test -vet=off -count=1 -v -timeout 50m -tags limits -run SlowLimits $(TESTFLAGS) ./cmd/turnlog

lint: lint-go lint-web

lint-go: setup-go $(GOLANGCI_LINT)
	$(GOLANGCI_LINT) run --build-tags dist,limits $(PACKAGES)

lint-web: setup-build
	$(WEB) lint

check: setup-go
	go mod tidy -diff

setup-go setup-build setup-run setup-test setup-browser setup-dist:
	@scripts/setup $(@:setup-%=%)

# Building it takes minutes, so conda-forge's build is used where it can be had.
$(GOLANGCI_LINT):
	@echo "Installing golangci-lint $(GOLANGCI_LINT_VERSION) into .tools/."
	command -v micromamba >/dev/null && micromamba create -q -y -p "$(abspath $(@D)/..)" -c conda-forge golangci-lint=$(GOLANGCI_LINT_VERSION) || \
		GOBIN="$(abspath $(@D))" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT_VERSION)

$(GOTESTSUM):
	@echo "Building gotestsum $(GOTESTSUM_VERSION) into .tools/."
	GOBIN="$(CURDIR)/$(@D)" go install gotest.tools/gotestsum@$(GOTESTSUM_VERSION)
