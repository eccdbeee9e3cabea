.PHONY: build generate lint test bench

build: dist/index.js

node_modules/.package-lock.json: package-lock.json
	npm ci --ignore-scripts

dist/index.js: node_modules/.package-lock.json tsconfig.json $(wildcard src/* generated/*)
	npx tsc

generate: node_modules/.package-lock.json
	./generate.sh generated

lint: build
	npx prettier --check .
	npx eslint .

test: build
	node --test --test-concurrency=4 --test-timeout=180000 tests/*.test.mjs

bench: build
	node bench/overhead.mjs
