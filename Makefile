# Every target makes the virtual environment that it needs. Python 3.11 or later is enough.
PYTHON ?= python3
PRESET ?= standard
OUT ?= results
BIN := .venv/bin

.PHONY: demo test lint bench reproduce-all

demo: .venv/installed
	$(BIN)/rlevo run server-scheduling --method neat+q --runs 2 --out "$(OUT)"
	$(BIN)/rlevo plot "$(OUT)"

# The second pass runs the kernels' own tests with bounds checks on.
test: lint
	$(BIN)/pytest -q -n auto
	NUMBA_BOUNDSCHECK=1 $(BIN)/pytest -q -n auto -m kernels

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks.table

reproduce-all: .venv/installed
	@for file in experiments/*.toml; do \
		$(BIN)/rlevo run $$file --preset $(PRESET) $(if $(JOBS),--jobs $(JOBS)) --out "$(OUT)" || exit; \
	done
	$(BIN)/rlevo plot "$(OUT)"
	$(BIN)/rlevo report "$(OUT)"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
