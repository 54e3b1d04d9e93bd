# Every target makes the virtual environment that it needs. Python 3.11 or later is enough.
PYTHON ?= python3
PRESET ?= standard
OUT ?= results
BIN := .venv/bin

TIME_quick := about 3 minutes on 2 cores, and half that once the code is compiled
TIME_standard := about 85 minutes on 2 cores
TIME_paper := far longer than standard, and is meant for many cores

# joblib then counts no more cores than this, in plot and report too.
ifdef JOBS
export LOKY_MAX_CPU_COUNT = $(JOBS)
endif

.PHONY: demo test lint bench reproduce-all reference

demo: .venv/installed
	$(BIN)/rlevo run server-scheduling --method neat+q --runs 2 --out "$(OUT)"
	$(BIN)/rlevo plot "$(OUT)" --no-reference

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
	$(if $(TIME_$(PRESET)),,$(error PRESET must be quick, standard or paper))
	@echo "PRESET=$(PRESET) takes $(TIME_$(PRESET)). If it is stopped, the same command continues."
	$(BIN)/rlevo run experiments/*.toml --preset $(PRESET) $(if $(JOBS),--jobs $(JOBS)) --out "$(OUT)"
	$(BIN)/rlevo plot "$(OUT)" --no-reference
	$(BIN)/rlevo report "$(OUT)"

# Copies the finished standard experiments in OUT to results/reference/, and fills the docs' tables.
reference: .venv/installed
	$(BIN)/rlevo reference "$(OUT)"

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed
