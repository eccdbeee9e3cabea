# Each target installs the programs that it lacks, and says so.

export PATH := $(PATH):$(CURDIR)/target/tools/bin
REQUIRE := .ci/require
TARGET_DIR := $(abspath $(or $(CARGO_TARGET_DIR),target))

# The directories with a Makefile of their own.
PARTS := clients/python clients/typescript clients/shell tests/peers
SCRIPTS := $(wildcard .ci/* server/packaging/*.sh)

# The tests mostly wait, so they use more threads than there are cores.
TEST_THREADS ?= 6

# The binary that `dist` packs. Name another to skip the release build.
RELEASE_BIN := $(TARGET_DIR)/release/onereply
DIST_BIN ?= $(RELEASE_BIN)
DIST ?= dist

.NOTPARALLEL:
.PHONY: help run release build test test-rust test-tools lint dist test-install $(RELEASE_BIN)

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /make \1|/p' Makefile | awk -F'|' '{ printf "%-19s%s\n", $$1, $$2 }'

run: release ## Build and start the sidecar; flags go in ARGS
	$(RELEASE_BIN) serve $(ARGS)

release: $(RELEASE_BIN) ## Build target/release/onereply

$(RELEASE_BIN):
	@$(REQUIRE) cc protoc
	cargo build --locked --release -p onereply

# Every target of the workspace at once, so that all share one build of each dependency.
build:
	@$(REQUIRE) cc protoc
	cargo build --locked --workspace --all-targets

test-tools:
	@$(REQUIRE) etcd etcdctl tmux jq node python3 grpcurl

test test-rust: export ONEREPLY_BIN ?= $(TARGET_DIR)/debug/onereply

test: test-rust ## Run every test
	@set -e; for part in $(PARTS); do $(MAKE) -C $$part test; done

test-rust: test-tools build ## Run the Rust tests; ONLY picks them by name
	$(MAKE) -C clients/python build
	$(MAKE) -C clients/typescript build
	cargo test --locked --workspace --no-fail-fast -- --test-threads $(TEST_THREADS) $(ONLY)

lint: ## Check formatting, lints, types and the API's compatibility
	@$(REQUIRE) cc protoc rustfmt clippy node python3 shellcheck buf
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings
	.ci/check-proto
	shellcheck --external-sources $(SCRIPTS)
	@set -e; for part in $(PARTS); do $(MAKE) -C $$part lint; done
	$(MAKE) -C tests/packages lint

dist: $(DIST_BIN) ## Pack a tarball and, where there is dpkg, a .deb into dist/
	server/packaging/dist.sh tarball $(DIST_BIN) $(DIST)
ifneq ($(shell command -v dpkg),)
	@$(REQUIRE) cc dh
	server/packaging/dist.sh deb $(DIST_BIN) $(DIST)
endif

test-install: $(DIST_BIN) test-tools ## Try every way to install and deploy, outside the checkout (Debian)
	ONEREPLY_BIN=$(abspath $(DIST_BIN)) $(MAKE) -C tests/packages test
