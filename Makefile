PYTHON ?= python3
JOBS ?= $(shell $(PYTHON) -c "import os; print(min(os.cpu_count(), 8))")
PORT ?= 8000

BIN := .venv/bin
INSTALLED := .venv/installed
# One process for each core does better than one BLAS thread for each core.
ONE_THREAD := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
BUILD := $(ONE_THREAD) BOOK_JOBS=$(JOBS) $(BIN)/jupyter-book build . -W -n --keep-going
PYTEST := $(ONE_THREAD) $(BIN)/pytest -q -n $(JOBS)

.PHONY: html test lint snapshots seeds mutations serve lab test-browser pdf bench lock clean

html: $(INSTALLED)
	$(BUILD)

test: lint
	$(PYTEST)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

snapshots: $(INSTALLED)
	$(PYTEST) book --update-snapshots

SEEDS ?= 1 2 3 4 5 6 7 8 9 10
seeds: $(INSTALLED)
	for shift in $(SEEDS); do HDLIB_SEED_SHIFT=$$shift $(PYTEST) book --nbval-lax || exit 1; done

mutations: $(INSTALLED)
	$(PYTEST) --dist load tests/mutations/test_mutations.py

serve: html
	$(BIN)/python -m http.server $(PORT) --bind 127.0.0.1 --directory _build/html

lab: $(INSTALLED)
	$(BIN)/jupytext-config --settings-file .venv/etc/jupyter/labconfig/default_setting_overrides.json \
		set-default-viewer myst markdown
	$(BIN)/jupyter lab book/geometry/unit-ball.md --ServerApp.root_dir=. $(LAB_OPTIONS)

test-browser: html .venv/installed-browser
	$(PYTEST) --dist load tests/browser/test_*.py

pdf: $(INSTALLED)
	@command -v xelatex >/dev/null && command -v latexmk >/dev/null || \
		{ echo "make pdf needs xelatex and latexmk; see docs/publishing.md"; exit 1; }
	$(BUILD) --builder latex
	cd _build/latex && latexmk -xelatex -interaction=nonstopmode -halt-on-error -silent book.tex
	@! grep -E "Missing character|undefined|Overfull .hbox \([0-9]{2,}" _build/latex/book.log
	@echo "The PDF is _build/latex/book.pdf"

bench: .venv/installed-bench
	$(BIN)/python -m benchmarks $(BENCH)

# Needs uv. The pins hold for every platform, and are the same for Python 3.11 and later.
lock:
	uv pip compile pyproject.toml --extra book --extra lab --extra test --universal \
		--python-version 3.11 --fork-strategy fewest --no-annotate \
		--custom-compile-command "make lock" -o requirements.txt

clean:
	rm -rf _build

$(INSTALLED): requirements.txt pyproject.toml
	@$(PYTHON) -c "import sys; sys.exit('The book needs Python 3.11 or later.' if sys.version_info < (3, 11) else 0)"
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt -e .
	touch $@

.venv/installed-%: $(INSTALLED)
	$(BIN)/python -m pip install --quiet -c requirements.txt -e ".[$*]"
	touch $@
