# The test borrows the Python client's tools, sidecar runner and fake API server.
PYTHON_CLIENT := ../python
BIN := $(PYTHON_CLIENT)/.venv/bin
TOOLS := $(abspath ../../target/tools)
export PATH := $(PATH):$(TOOLS)/bin
export ONEREPLY_BIN ?= $(abspath ../../target/debug/onereply)

.PHONY: lint test python grpcurl shellcheck

lint: python shellcheck
	env shellcheck telegram.sh
	$(BIN)/ruff format --check --config $(PYTHON_CLIENT)/pyproject.toml .
	$(BIN)/ruff check --config $(PYTHON_CLIENT)/pyproject.toml .

test: python grpcurl
	PYTHONPATH=$(PYTHON_CLIENT)/tests $(BIN)/pytest --quiet --timeout 180 -p no:asyncio -p support

python:
	$(MAKE) -C $(PYTHON_CLIENT) build

grpcurl shellcheck:
	@../../.ci/require $@
