PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

.PHONY: serve site test lint bench browsers

# `make serve LAN=1` also serves the other devices on your network.
serve: .venv/installed
	$(BIN)/rip-table serve --port $(PORT) $(if $(LAN),--lan)

site: .venv/installed
	$(BIN)/rip-table build --out site

test: lint browsers
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: browsers
	$(BIN)/python -m benchmarks

browsers: .venv/installed
	sh .ci/browsers

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test]'
	touch $@
