# Each target first installs what it needs into .venv, at the versions in requirements.lock.
# PYTHON=/path/to/python chooses the interpreter; ARGS="..." goes to the target's main command.

BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check \
	--constraint requirements.lock --editable
# Each of these files marks a finished install: paravec alone, with JupyterLab, and with every tool.
READY := .venv/.ready
LAB := .venv/.ready-lab
DEV := .venv/.ready-dev
# Each candidate is run, not just looked up: a pyenv shim exists even where its version is off.
USABLE := -c 'import sys, venv, ensurepip; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))'
CANDIDATES := python3.12 python3.13 python3.11 python3 python \
	"$${PYENV_ROOT:-$$HOME/.pyenv}"/versions/3.1[123]*/bin/python \
	"$$(uv python find '>=3.11,<3.14' 2>/dev/null)"

# The test files are shared between two processes, so each keeps to one BLAS thread.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
	$(BIN)/python -m pytest -n 2 --dist loadfile --no-loadscope-reorder
# The tests that start no notebook or cluster, train only toys, and need no downloaded data.
QUICK := $(addprefix tests/, evaluation rivals storage \
	batch/test_parameters.py \
	data/test_corpus.py data/test_datasets.py data/test_read_*.py data/test_tokenizers.py \
	engine/test_reference.py experiments/test_claims.py experiments/test_experiment.py \
	experiments/test_grid.py models/test_natural_calls.py models/test_pitfalls.py \
	models/test_postprocess.py models/test_scikit_learn.py models/test_sppmi.py \
	repository/test_docs.py repository/test_imports.py repository/test_notebooks.py \
	repository/test_setup.py runs/test_hashing.py runs/test_record.py)

.PHONY: demo book test quick lint kernels figures lab bench scale notebooks lock

demo: $(READY)
	$(BIN)/paravec run demo $(ARGS)
	@echo "To use paravec in this shell: source $(BIN)/activate"

# The published results and the manual, as a web site in site/.
book: $(READY)
	$(BIN)/python -m paravec.batch.book $(ARGS)

test: $(DEV)
	@$(MAKE) --no-print-directory -j2 lint kernels
	$(PYTEST) $(ARGS)

quick: $(DEV) kernels
	PARAVEC_DATA= $(PYTEST) $(QUICK) $(ARGS)

lint: $(DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Fill Python's and Numba's caches once. Otherwise each process that the tests start compiles too.
kernels: $(READY)
	$(BIN)/python -m compileall -q lib
	$(BIN)/python -c 'import paravec; paravec.ClusterDriven(min_count=1).fit(["a b"]).similar_texts(0)'
	$(BIN)/python -c 'import paravec; paravec.Word2Vec(min_count=1, shared_negatives=True).fit(["a b"])'
	$(BIN)/python -c 'import paravec; paravec.Corpus.from_texts(["a b " * 99_999])'

figures: $(READY)
	$(BIN)/paravec run standard --publish $(ARGS)

lab: $(LAB)
	. $(BIN)/activate && jupyter lab --config=.jupyter/lab.py \
		--LabApp.default_url=/lab/tree/notebooks/start_here.ipynb $(ARGS)

bench: $(READY)
	$(BIN)/python benchmarks/speed.py $(ARGS)
	$(BIN)/python benchmarks/calls.py $(ARGS)

scale: $(READY)
	$(BIN)/python benchmarks/scale.py $(ARGS)

# Write each NAME.ipynb from its NAME.py.
notebooks: $(READY)
	$(BIN)/python -m paravec.batch.pairs notebooks

# After a change to the dependencies in pyproject.toml. Needs uv; ARGS=--upgrade moves every pin.
lock:
	uv pip compile pyproject.toml --extra dask --extra lab --extra dev --universal \
		--python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --quiet --output-file requirements.lock $(ARGS)

$(READY): requirements.lock pyproject.toml
	@$(BIN)/python $(USABLE) 2>/dev/null && $(BIN)/python -m pip --version >/dev/null 2>&1 && exit; \
	for python in $(if $(PYTHON),"$(PYTHON)",$(CANDIDATES)); do \
		if "$$python" $(USABLE) >/dev/null 2>&1; then \
			echo "Making .venv with $$("$$python" --version)"; \
			exec "$$python" -m venv --clear .venv; \
		fi; \
	done; \
	echo "paravec needs Python 3.11, 3.12 or 3.13 with its venv module, and found none."; \
	echo "Get one from python.org, or with one of:"; \
	echo "  sudo apt install python3-venv    brew install python@3.12    uv python install 3.12"; \
	echo "Then run make again, adding PYTHON=/path/to/python if it is not found."; \
	echo "With conda instead: conda env create -f environment.yml"; \
	exit 1
	@echo "Installing paravec and its dependencies; this takes a minute or two."
	$(INSTALL) .
	@touch $@

$(LAB): $(READY)
	$(INSTALL) ".[lab]"
	@touch $@

$(DEV): $(READY)
	$(INSTALL) ".[dask,lab,dev]"
	@touch $@
