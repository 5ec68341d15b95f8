PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test test-lowest lint reference messages amd

demo: $(VENV)/.demo
	$(BIN)/umplugin demo

test: $(VENV)/.test
	$(BIN)/pytest -n auto --dist loadscope

# With the oldest version of each library that setup.cfg allows.
test-lowest: $(VENV)/.test
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(VENV)/lowest
	$(BIN)/uv pip install --quiet --python $(VENV)/lowest --resolution lowest-direct --editable '.[postgresql,dask]'
	$(BIN)/uv pip install --quiet --python $(VENV)/lowest --editable '.[test]'
	$(VENV)/lowest/bin/pytest -n auto --dist loadscope

lint: $(VENV)/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: $(VENV)/.test
	$(BIN)/python -m tests.reference

messages: $(VENV)/.test
	$(BIN)/python -m tests.messages

amd:
	cd moodle/block_umplugin/amd/build && npx --yes terser ../src/signals.js --compress --mangle \
	  --source-map "includeSources,url='signals.min.js.map'" --output signals.min.js

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.demo: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.test: setup.cfg | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@
