# Each target sets up what it needs, in .venv.

PYTHON ?= $(shell for p in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin

.PHONY: example demo test lint screenshots benchmarks schemas

example: .venv/app
	$(BIN)/drafthouse review examples/payments.md --reviewer rules $(HEADLESS_IS_FINE)

demo: .venv/app
	$(BIN)/drafthouse demo

# With no terminal the review runs headless, and exit 3 ("needs a person") is what the example should give.
HEADLESS_IS_FINE := || [ $$? -eq 3 ]

test: .venv/dev
	$(BIN)/pytest -n auto --maxprocesses 4

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

screenshots: .venv/dev
	$(BIN)/python screenshots/make.py

benchmarks: .venv/dev
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.panel
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.cache_share

schemas: .venv/dev
	$(BIN)/python -m drafthouse_tui.interop.schemas schemas

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "DraftHouse needs Python 3.11 or newer. Install it, or run: make PYTHON=/its/path"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/app: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ .venv/app
