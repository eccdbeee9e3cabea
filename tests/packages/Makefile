# `make test-install` in the repository's root runs these. They build for minutes, so CI does not.
RUFF := ../../clients/python/.venv/bin/ruff
CONFIG := --config ../../clients/python/pyproject.toml
export ONEREPLY_BIN ?= $(abspath ../../target/release/onereply)

.PHONY: lint test

.venv/installed: requirements.txt
	python3 -m venv .venv
	.venv/bin/pip install --quiet -r requirements.txt
	touch $@

lint:
	$(MAKE) -C ../../clients/python build
	$(RUFF) format $(CONFIG) --check . ../../docs/deploy
	$(RUFF) check $(CONFIG) . ../../docs/deploy

test: .venv/installed
	.venv/bin/pytest --verbose $(if $(ONLY),-k '$(ONLY)')
