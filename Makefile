PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint reference messages

demo: $(VENV)/.demo
	$(BIN)/umplugin demo

test: $(VENV)/.test
	$(BIN)/pytest -n auto --dist loadscope

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: $(VENV)/.test
	$(BIN)/python -m tests.reference

messages: $(VENV)/.test
	$(BIN)/python -m tests.messages

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.demo: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.test: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@
