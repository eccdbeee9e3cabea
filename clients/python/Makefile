PYTHON ?= python3
BIN := .venv/bin
STUBS ?= src
export ONEREPLY_BIN ?= $(abspath ../../target/debug/onereply)

.PHONY: build lint test bench stubs lock wheel

build: .venv/installed

.venv/installed: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip install --quiet --python .venv -r requirements-dev.txt -e .
	touch $@

lint: build
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy

# The tests mostly wait, so they use more processes than there are cores.
test: build
	$(BIN)/pytest --quiet -n 4

bench: build
	PYTHONPATH=tests $(BIN)/python bench/overhead.py

stubs: build
	$(BIN)/python -m grpc_tools.protoc -I ../../proto --python_out=$(STUBS) --pyi_out=$(STUBS) \
		onereply/v1/coordinator.proto

lock: build
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group dev pyproject.toml -o requirements-dev.txt

DIST ?= ../../dist
wheel: build
	$(BIN)/uv build --quiet --wheel --out-dir $(DIST)
