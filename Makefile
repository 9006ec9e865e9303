PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
PYTEST := $(BIN)/python -m pytest --numprocesses auto --dist loadgroup --no-loadscope-reorder --max-worker-restart 0
unexport PYTHONDONTWRITEBYTECODE

.PHONY: check gallery demo test test-neo4j test-install lint docs bench bench-large neo4j

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --no-compile --editable ".[dev]"
	touch $@

demo: $(INSTALLED)
	$(BIN)/lineagraph --graph demo.db demo

# Tests are shuffled, so that none comes to depend on another. `make check` takes a new order each time.
test: $(INSTALLED)
	$(PYTEST) --randomly-seed 1

check: lint
	$(PYTEST) -m "not slow"

# The tests again with throwaway Neo4j servers on loopback. Needs Java 17 or 21, and Maven.
test-neo4j: $(INSTALLED) neo4j
	$(BIN)/python -m tests.support.neo4j_server $(MAKE) test

# Installs the last commit from a wheel and from a git URL, each with all its dependencies, and runs the demo and the explorer.
test-install: $(INSTALLED)
	bash tests/graphdb/install.sh

neo4j: build/neo4j/fetched

build/neo4j/fetched: tests/support/neo4j-pom.xml
	mvn --quiet --batch-mode --file $< dependency:copy-dependencies -DoutputDirectory="$(CURDIR)/build/neo4j"
	touch $@

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy src/lineagraph/api.py # which its stub hides from the line above
	$(BIN)/lint-imports

docs: $(INSTALLED)
	$(BIN)/python docs/generate.py

gallery: $(INSTALLED)
	$(BIN)/python docs/gallery.py

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks

bench-large: $(INSTALLED)
	$(BIN)/python -m benchmarks --large
