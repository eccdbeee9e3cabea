CLIENT := ../../clients/typescript
TOOLS := $(CLIENT)/node_modules/.bin

.PHONY: build lint test bench checker

build: node_modules/.package-lock.json
	$(MAKE) -C $(CLIENT) build

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts

# Set CHECK_HISTORY_BIN to use a checker that is already built.
checker:
ifndef CHECK_HISTORY_BIN
	cargo build --quiet -p onereply-checker
endif

lint: build
	$(TOOLS)/prettier --config $(CLIENT)/.prettierrc --check .
	$(TOOLS)/eslint --config $(CLIENT)/eslint.config.mjs .

test: build checker
	$(MAKE) -C ../../clients/python build
	node --test --test-concurrency=2 --test-timeout=300000 test/*.test.js

# make bench SECTIONS="throughput users"
bench: build checker
	$(MAKE) -C ../../clients/python build
	@node bench.js $(SECTIONS)
