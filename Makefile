PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
BIOME := npx --yes @biomejs/biome@2.6.12

.PHONY: serve site quick test lint format bench browsers

# `make serve LAN=1` also serves the other devices on your network, and a relay for live play.
serve: .venv/installed
	$(BIN)/rip-table serve --port $(PORT) $(if $(LAN),--lan)

site: .venv/installed
	$(BIN)/rip-table build --out site

quick: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(PYTEST) --quiet -m "not slow" tests/core tests/web

test: lint browsers
	$(PYTEST)

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) check --error-on-warnings
	$(BIN)/djlint web --lint --check

format: .venv/installed
	$(BIN)/ruff format
	$(BIOME) check --write --linter-enabled=false
	$(BIN)/djlint web --reformat --quiet --warn

bench: browsers
	$(BIN)/python -m benchmarks

browsers: .venv/installed
	sh .ci/browsers

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test]'
	touch $@
