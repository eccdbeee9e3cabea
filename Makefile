# Each target installs the programs that it lacks, and says so.

export PATH := $(CURDIR)/target/tools/bin:$(PATH)
REQUIRE := .ci/require
TARGET_DIR := $(abspath $(or $(CARGO_TARGET_DIR),target))

# The directories with a Makefile of their own.
PARTS := clients/python clients/typescript clients/shell tests/peers
SCRIPTS := $(wildcard .ci/* server/packaging/*.sh server/tests/*/*.sh)

# The tests mostly wait, so they use more threads than there are cores.
TEST_THREADS ?= 6

# The binary that `dist` packs. Name another to skip the release build.
RELEASE_BIN := $(TARGET_DIR)/release/onereply
DIST_BIN ?= $(RELEASE_BIN)
DIST ?= dist

TOOLS := $(TARGET_DIR)/release
# A directory with gitter.csv and redial.csv. Without them, a trace is generated.
override BENCH_TRACES_DIR := $(abspath $(or $(BENCH_TRACES_DIR),../shared/traces))
export BENCH_TRACES_DIR
ROUND ?= long
SEEDS ?= 0..10000

.NOTPARALLEL:
.PHONY: help run release build test test-rust test-tools lint dist test-install $(RELEASE_BIN)
.PHONY: release-tools bench replay simulate teeth faults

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
	@$(REQUIRE) etcd etcdctl redis-server tmux jq curl ps openssl node python3 grpcurl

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

release-tools:
	@$(REQUIRE) cc protoc etcd etcdctl
	cargo build --locked --release --workspace --bins

bench replay faults: export ONEREPLY_BIN := $(RELEASE_BIN)
bench: export CHECK_HISTORY_BIN := $(TOOLS)/check-history
# /tmp may be in memory, where fsync is free.
bench: export TMPDIR := /var/tmp

bench: release-tools ## Print every benchmark table (Linux, about 30 minutes)
	@$(REQUIRE) redis-server tmux node python3
	@cargo build --locked --release --workspace --example bench
	@$(MAKE) -s -C tests/peers bench
	@$(TOOLS)/bench
	@$(MAKE) -s -C clients/python bench
	@$(MAKE) -s -C clients/typescript bench
	@$(TOOLS)/examples/bench
	@$(TOOLS)/bench_dashboard

replay: release-tools ## Play chat traces through real sidecars, and check the promises
	$(TOOLS)/replay $(wildcard $(BENCH_TRACES_DIR)/*.csv)

faults: release-tools ## Run a long fault test: ROUND is long, recovery, soak or overload
	$(TOOLS)/faults $(ROUND)

simulate: ## Run the simulation on SEEDS, by default 0..10000
	@$(REQUIRE) cc protoc
	SEEDS=$(SEEDS) cargo test --locked --release --workspace --test simulation promises -- --nocapture

teeth: ## Show that the simulation fails with each safeguard broken
	server/tests/simulation/teeth.sh

dist: $(DIST_BIN) ## Pack a tarball and, where there is dpkg, a .deb into dist/
	server/packaging/dist.sh tarball $(DIST_BIN) $(DIST)
ifneq ($(shell command -v dpkg),)
	@$(REQUIRE) cc dh
	server/packaging/dist.sh deb $(DIST_BIN) $(DIST)
endif

test-install: $(DIST_BIN) test-tools ## Try every way to install and deploy, outside the checkout (Debian)
	ONEREPLY_BIN=$(abspath $(DIST_BIN)) $(MAKE) -C tests/packages test
