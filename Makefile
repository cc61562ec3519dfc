# Each target first sets up what it needs in .venv. Python 3.11 or later, pip and make are enough.
PYTHON ?= python3
BIN = .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALL = $(BIN)/python -m pip install --disable-pip-version-check

.PHONY: studio test lint
.DELETE_ON_ERROR:

studio: .venv/installed
	$(BIN)/melonink studio $(ARGS)

test: .venv/installed-for-development
	$(BIN)/python -m pytest $(ARGS)

# The check of the page's types also needs Node.js.
lint: .venv/installed-for-development node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx tsc

# Debian's Python cannot put pip into a new environment by itself, so the pip outside does it then.
.venv/ready:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "melonink needs Python 3.11 or later; name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv --without-pip .venv
	$(BIN)/python -m ensurepip --default-pip >/dev/null 2>&1 || $(PYTHON) -m pip --python $(BIN)/python install pip
	touch $@

.venv/installed: pyproject.toml | .venv/ready
	$(INSTALL) --editable .
	touch $@

.venv/installed-for-development: pyproject.toml | .venv/ready
	$(INSTALL) "pip>=25.1"
	$(INSTALL) --editable ".[all]" --group dev
	touch .venv/installed $@

node_modules: package.json
	npm install --no-audit --no-fund
	touch $@
