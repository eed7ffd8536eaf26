PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint sweep axe extras

demo: $(VENV)/.has-mlexam
	$(BIN)/mlexam generate --blueprint examples/quiz.toml --seed 1 -o demo
	$(BIN)/mlexam grade examples/attempt.txt --key demo -o demo

test: $(VENV)/.has-test $(VENV)/.tried-scan
	$(BIN)/pytest -q -n auto --dist worksteal

lint: $(VENV)/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The accessibility tests skip without this.
axe:
	npm install --silent --no-save --no-package-lock --prefix . axe-core@4.14.1

# The long checks, which CI has no time for.
sweep: $(VENV)/.has-test $(VENV)/.has-scan
	MLEXAM_SWEEP=1 MLEXAM_DRAWS=200 MLEXAM_DECIMAL_DRAWS=40 $(BIN)/pytest -q -n auto tests/problems
	MLEXAM_SWEEP=1 $(BIN)/pytest -q -n auto --ignore tests/problems tests
	$(BIN)/pytest -q tests/long/installs.py tests/long/scripts.py tests/long/server.py
	$(BIN)/mlexam check --draws 1000
	$(BIN)/python -m tests.exam.guessing
	$(BIN)/python -m tests.writers.printed 3
	$(BIN)/python -m tests.grader.fairness 20

# What test and lint need, in one run of pip. Python compiles the few modules that they import.
extras: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile -e '.[lint,test]'
	@touch $(VENV)/.has-lint $(VENV)/.has-test $(VENV)/.tried-scan

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-mlexam: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	$(BIN)/python -m compileall -q mlexam
	@touch $@

# Its libraries are not built for every system, nor at once for a new Python.
$(VENV)/.tried-scan: $(VENV)/.has-test
	@$(MAKE) --no-print-directory $(VENV)/.has-scan || echo "So the tests of scanning will be skipped."
	@touch $@

$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	$(BIN)/python -m compileall -q mlexam
	@touch $@
