PYTHON ?= python3
BIN := .venv/bin
OUT := demo-output

# Many containers set this. Every process would then compile pyported anew, at three times the cost.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: setup demo test lint benchmarks

setup: .venv/.installed
	@sh scripts/install-system-packages.sh octave-cli bwrap libarchive

.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "pyported needs Python 3.11 or newer: make PYTHON=python3.12 ...")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh scripts/install-system-packages.sh python3-venv
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/python -m compileall -q pyported
	@touch $@

demo: setup
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh examples/demo.sh $(OUT)

test: setup
	$(BIN)/pytest --numprocesses auto --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmarks: setup
	$(BIN)/python -m benchmarks
