PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint java-data clean

install: .venv/installed

demo: .venv/installed
	$(BIN)/expecto demo
	@echo "Before those commands: source $(BIN)/activate"

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python scripts/typecheck.py

# On Debian: puts the Java libraries of the local Defects4J bugs into the cache, from Debian's packages.
java-data: .venv/installed
	$(BIN)/python scripts/java_data.py

clean:
	rm -rf .venv build dist .mypy_cache .pytest_cache .ruff_cache src/*.egg-info

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv, which takes a few minutes the first time."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@$(BIN)/python -m compileall -q src
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/pip
	@echo "Installing into .venv, with the test tools, which takes a few minutes the first time."
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@$(BIN)/python -m compileall -q src
	@touch $@ .venv/installed
