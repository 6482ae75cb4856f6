PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps

.PHONY: run demo install test test-all test-servers test-newest test-image lint lock

# Options for `arena up` go in ARGS: make run ARGS="--port 9000"
run: .venv/site.stamp
	@$(BIN)/python -m arena.translation.catalogs.compiling
	@exec $(BIN)/arena up $(ARGS)

# A site with a made-up class, in a data folder of its own.
demo: export ARENA_DATA ?= arena-demo
demo: .venv/site.stamp
	@$(BIN)/python -m arena.translation.catalogs.compiling
	@$(BIN)/arena demo
	@exec $(BIN)/arena up $(ARGS)

install: .venv/dev.stamp

PYTEST := $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

test: install
	$(PYTEST) -m "not slow" $(ARGS)

# Slow tests often wait for a server or a clock, so one more runs than there are cores.
test-all: test
	$(PYTEST) --numprocesses $$(($$(nproc) + 1)) -m slow $(ARGS)

# The site's tests again, on a PostgreSQL and a Redis that are started for them. Those of wording and looks are left out,
# and so are two of the three crawls of who may see what, which send the same queries.
test-servers: WORDING = translation learn whole_site/test_every_page.py pages/test_pages.py
test-servers: ONE_CRAWL = not (nothing_leaks and (public or private))
test-servers: install
	$(BIN)/python -m tests.end_to_end.servers $(PYTEST) \
		tests/arena $(WORDING:%=--ignore=tests/arena/%) -k '$(ONE_CRAWL)' $(ARGS)

# The upload and language tests again, on the newest Python, Node.js, JDK and Go of conda-forge. Needs micromamba,
# and Rust while orjson has no wheel for that Python.
NEWEST := .venv/newest
test-newest: TESTS = test_uploads test_finding_the_bot test_projects test_mistakes test_languages newest_go
test-newest: NO_NEWER = rust] or rust_library or csharp
test-newest: $(NEWEST)/stamp
	PATH="$(CURDIR)/$(NEWEST)/runtimes/bin:$$PATH" PYTHONPATH=engine:platform $(NEWEST)/python/bin/python -m pytest \
		--numprocesses auto --maxprocesses 4 --dist worksteal -W 'ignore:Unknown config option' \
		$(TESTS:%=tests/bots_sandbox/%.py) -k 'not ($(NO_NEWER))' $(ARGS)

$(NEWEST)/stamp: requirements/dev.txt
	rm -rf $(NEWEST)
	micromamba create --quiet --yes --prefix $(CURDIR)/$(NEWEST)/runtimes --override-channels --channel conda-forge \
		python nodejs openjdk go-nocgo
	$(NEWEST)/runtimes/bin/python -m venv $(NEWEST)/python
	sed -e '/--hash/d' -e 's/ \\$$//' requirements/dev.txt > $(NEWEST)/versions.txt
	$(NEWEST)/python/bin/pip install --quiet --disable-pip-version-check --constraint $(NEWEST)/versions.txt \
		babel chardet cyrtranslit django hypothesis landlockpy numpy orjson psutil pytest pytest-xdist seccompy tzdata
	touch $@

# Builds the container image on a stand-in base, and has an upload rated in it. Run it whenever the image changes.
# Needs root on Debian, with buildah, debootstrap and micromamba.
test-image: install
	$(BIN)/python -m tests.end_to_end.container_image

lint: export ARENA_DATA = .venv/lint-data
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint platform --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/arena makemigrations --check --dry-run

# Rewrites the pinned lists from pyproject.toml. Needs uv.
lock: COMPILE = uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --generate-hashes pyproject.toml
lock:
	$(COMPILE) --output-file requirements/site.txt
	$(COMPILE) --extra s3 --constraint requirements/site.txt --output-file requirements/image.txt
	$(COMPILE) --all-extras --group dev --constraint requirements/site.txt --output-file requirements/dev.txt

.venv/site.stamp: pyproject.toml requirements/site.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one: make run PYTHON=python3.11")'
	@echo "Installing into .venv ..."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(PIP) --requirement requirements/site.txt
	@$(PIP) --editable .
	@touch $@

.venv/dev.stamp: .venv/site.stamp requirements/dev.txt
	@echo "Installing the test tools ..."
	@$(PIP) --no-compile --requirement requirements/dev.txt
	@touch $@
