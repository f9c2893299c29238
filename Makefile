PYTHON ?= python3
INVENIO_FOLDER ?= .invenio
BIN := .venv/bin
INSTALLED := .venv/.installed
SAMPLE := warcs/sample/uni-erlenfurt.example.warc.gz

.PHONY: install demo test test-invenio lint lock clean

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements.lock
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "harvester needs Python 3.11 or newer: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-deps --requirement requirements.lock
	$(BIN)/pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q citation_styles extractor harvester
	touch $@

$(SAMPLE): | $(INSTALLED)
	$(BIN)/python -m tests.support.university $(@D)

demo: $(INSTALLED) $(SAMPLE)
	$(BIN)/harvester replay warcs/sample --db demo/catalogue.db
	@echo
	@echo "Look at it:  $(BIN)/harvester serve --db demo/catalogue.db"
	@echo "Export it:   $(BIN)/harvester export --db demo/catalogue.db --format bibtex"

# One process more than a small machine has cores, since many tests wait for a server or a timeout.
test: $(INSTALLED)
	$(BIN)/pytest --numprocesses 3 --dist worksteal -rsf $(PYTEST_OPTIONS)

# Installs and starts a real InvenioRDM. Needs micromamba, 2 GB of disk and 2 GB of memory.
test-invenio: $(INSTALLED)
	$(BIN)/python -m tests.invenio $(INVENIO_FOLDER)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --group dev \
		--no-annotate --custom-compile-command 'make lock' --output-file requirements.lock pyproject.toml

clean:
	rm -rf .venv demo warcs/sample
