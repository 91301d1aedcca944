# `make test-python` runs tests/python with PYTHON, or reports a skip if that has no Gymnasium.
# `make python-env` fetches a Python that has it, into build/python-env.

PYTHON ?= python3
PYTHON_ENV := build/python-env
WITH_PACKAGE = PYTHONPATH=$(abspath $(BUILD)/python) PATH="$(abspath $(BUILD)):$$PATH" \
  PYTHONDONTWRITEBYTECODE=1

.PHONY: test-python python-env bench-python
test-python: all python
	@if $(PYTHON) -c 'import gymnasium' 2>/dev/null; then \
	  echo tests/python; $(WITH_PACKAGE) $(PYTHON) -m unittest discover -s tests/python $(ARGS); \
	else echo "tests/python: skipped, as $(PYTHON) has no Gymnasium"; fi

# Debian 12 has no Gymnasium, and its mypy cannot read NumPy 2.
python-env:
	@[ -x $(PYTHON_ENV)/bin/mypy ] || { \
	  echo "Installing Python, Gymnasium and mypy in $(PYTHON_ENV), with micromamba" >&2; \
	  micromamba create -q -y -p $(abspath $(PYTHON_ENV)) -c conda-forge \
	    python=3.12 'gymnasium>=1.1' mypy pip >/dev/null; }

bench-python: python
	$(WITH_PACKAGE) $(PYTHON) tests/python/bench.py $(ARGS)

test-library: library
