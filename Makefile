PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
TOOLS := .venv/.tools

.PHONY: demo install test test-slow bench lint translations weights setup runtime pins

demo: runtime
	$(BIN)/pbm demo

install: runtime
	@sh scripts/link-command.sh "$(CURDIR)/$(BIN)/pbm"

test: setup
	$(BIN)/pytest -n auto --dist worksteal -m "not slow"

test-slow: setup
	$(BIN)/pytest -n auto --dist worksteal -m slow

# Some rows alone, or smaller: make bench ROWS="orders idle --scale 0.1"
bench: setup
	$(BIN)/python -m benchmarks $(ROWS)

lint: $(TOOLS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict pbm scripts
	$(BIN)/lint-imports --no-logo

# After adding or rewording an English text. It lists what is left to translate.
translations: $(INSTALLED)
	$(BIN)/python -m scripts.translations

# After changing the sentence reader's features, its sentence files or the training mails.
weights: setup
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[weights]'
	$(BIN)/pytest tests/sentences/train.py

# All that a developer needs.
setup: runtime $(TOOLS)

# All that a club needs. It leaves out the development tools, one of which needs Rust on Intel Macs.
runtime: $(INSTALLED)
	@sh scripts/ensure-pango.sh $(BIN)/python

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit("pbm needs Python 3.11 or later: run make PYTHON=python3.12, say" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

$(TOOLS): $(INSTALLED)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

# After changing a dependency: upgrade it in .venv, then pin what is there.
pins:
	$(BIN)/python -m pip list --format=freeze --exclude pbm --exclude pip --exclude setuptools > constraints.txt
