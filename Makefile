# make run                 serve the demo
# make run MAIL=path       serve your own mail, from a data folder apart from the demo's
# make run PORT=8080
# make test

PYTHON ?= python3
PORT = 8000
# Login shells export MAIL as the user's own mail spool, so only the command line may set it.
MAIL =

VENV = .venv
BIN = $(VENV)/bin
DEMO_REPOSITORY = .data/demo-gcc.git
# Without git, the demo is its mail alone.
WITH_REPOSITORY = $(if $(value MAIL),,$(shell command -v git))

.PHONY: run test lint

# The path reaches the shell in a variable, so that spaces and quotes in it stay text.
# A stray file in a folder is named by ingest, but is no reason not to serve the rest.
run: export MAIL_PATH = $(or $(patsubst ~/%,$(HOME)/%,$(value MAIL)),demo/demo.mbox)
run: export BUGARCHIVE_DATA = .data/$(if $(value MAIL),mail,demo)
run: export DATABASE_URL =
run: $(VENV)/installed $(if $(WITH_REPOSITORY),$(DEMO_REPOSITORY))
	$(BIN)/bugarchive ingest -- "$$MAIL_PATH" || test -d "$$MAIL_PATH"
	$(if $(WITH_REPOSITORY),$(BIN)/bugarchive sync-git $(DEMO_REPOSITORY))
	$(BIN)/bugarchive serve --port $(PORT)

# A worker takes tests in their order, so that those of one file mostly share its fixtures.
test: $(VENV)/installed-dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 8 --dist worksteal $(PYTEST_ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(DEMO_REPOSITORY): $(wildcard demo/*.py) | $(VENV)/installed
	rm -rf $@ $@.new
	$(BIN)/python -m demo.write_repository $@.new
	mv $@.new $@

$(VENV)/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: set PYTHON=")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt -e .
	touch $@

$(VENV)/installed-dev: $(VENV)/installed requirements-dev.txt
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@
