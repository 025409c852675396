# Every target first installs what it needs, into .venv.
PYTHON ?= python3
BIN := .venv/bin
PACKAGES := taxonomy categorizer catalog crawler taxocrawl
# Not for `run`: the demo prints commands that must work in your own shell.
test test-integration test-accuracy bench: export PATH := $(CURDIR)/$(BIN):$(PATH)
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run setup dev test test-integration test-accuracy test-install lint bench requirements clean

# The demo, or: make run SEEDS="https://example.org/ seeds/" [TAXONOMY=taxonomy.yaml] [OPTIONS="--depth 2"]
run: setup
ifdef TAXONOMY
	$(BIN)/taxocrawl taxonomy import "$$TAXONOMY"
endif
ifdef SEEDS
	set -f; $(BIN)/taxocrawl crawl $$SEEDS $(OPTIONS)
	$(BIN)/taxocrawl taxonomy show --hide-empty
else
	$(BIN)/taxocrawl demo
endif

setup: .venv/installed
	@$(BIN)/taxocrawl setup

dev: setup .venv/installed-dev

# Most tests wait on servers, so there are more processes than cores.
test: dev
	$(BIN)/pytest -q -n 5 --dist worksteal

# Against a real OpenSearch, which the tests install, and a real Chromium.
test-integration: dev
	@command -v chromium >/dev/null || { sudo=$$([ $$(id -u) = 0 ] || echo sudo); \
		$$sudo apt-get update -qq && $$sudo apt-get install -y -qq chromium; }
	$(BIN)/pytest -q -m integration

# Accuracy floors on the evaluation data in ../shared/data. They skip without it.
test-accuracy: dev
	$(BIN)/pytest -q -m accuracy

test-install: dev
	bash .ci/check-install

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: dev
	$(BIN)/python -m benchmarks.interfaces

requirements: dev
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make requirements" pyproject.toml -o requirements.txt

clean:
	rm -rf .venv build dist

.venv/installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=...")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt -e .
	$(BIN)/python -m compileall -q $(PACKAGES)
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet -r requirements.txt -e '.[dev]'
	touch $@
