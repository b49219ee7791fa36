# `cargo build --release` alone builds everything but the trainer, and needs no libtorch.

VARIANT ?= copenhagen-lite
MINUTES ?= 5
OUT ?= out/$(notdir $(basename $(VARIANT)))
NOTEBOOKS_OUT ?= notebooks
PYTHON_CODE := notebooks apps/python
# The release whose public interface must still hold.
RELEASE := f8eb529

TARGET := $(or $(CARGO_TARGET_DIR),target)
PYTHON := $(TARGET)/python
WITH_LIBTORCH := LIBTORCH="$$(apps/cli/src/trainer/libtorch.sh)" && export LIBTORCH &&
CARGO := $(WITH_LIBTORCH) cargo
# One profile for everything, so that the bindings to libtorch are compiled once.
EVERYTHING := --release --locked --workspace --features libtorch

.PHONY: build study test test-real-games test-slurm test-board test-install test-api test-other-machines \
	test-python python notebooks results lint

build:
	@$(CARGO) build $(EVERYTHING)

study: build
	"$(TARGET)/release/tafl" study --variant "$(VARIANT)" --minutes $(MINUTES) --out "$(OUT)"

test:
	@$(CARGO) test $(EVERYTHING)

test-real-games:
	@export TAFL_REAL_GAMES="$(abspath $(GAMES))" && $(CARGO) test $(EVERYTHING) --test real_games

test-slurm:
	@$(WITH_LIBTORCH) .ci/with-slurm.sh cargo test $(EVERYTHING) --test slurm

# `cargo build` would compile the program again, with its dependencies' features as they are without the tests.
test-board: apps/board/node_modules
	@$(CARGO) test $(EVERYTHING) --no-run
	TAFL="$(abspath $(TARGET))/release/tafl" npm --prefix apps/board test

test-install:
	CARGO_TARGET_DIR="$(abspath $(TARGET))" .ci/test-install.sh

test-api:
	cargo semver-checks --baseline-rev $(RELEASE) --release-type minor \
		-p tafl-engine -p tafl-agents -p tafl-records -p tafl-analysis -p tafl-selfplay

test-other-machines:
	CARGO_TARGET_DIR="$(abspath $(TARGET))" .ci/test-other-machines.sh

apps/board/node_modules: apps/board/package-lock.json
	npm --prefix apps/board ci && touch $@

$(PYTHON)/ready: notebooks/requirements.txt
	python3 -m venv $(PYTHON) && $(PYTHON)/bin/pip install --quiet --no-compile -r $< && touch $@

# Builds the Python package's wheel, and installs that.
python: $(PYTHON)/ready
	rm -rf $(TARGET)/wheel
	CARGO_TARGET_DIR="$(abspath $(TARGET))" $(PYTHON)/bin/pip wheel --quiet --no-deps --wheel-dir $(TARGET)/wheel ./apps/python
	$(PYTHON)/bin/pip install --quiet --no-deps --force-reinstall $(TARGET)/wheel/*.whl

test-python: python
	$(PYTHON)/bin/pytest apps/python/tests

# Runs the notebooks on data/results, and saves them with their outputs.
notebooks: python
	$(PYTHON)/bin/pip install --quiet --no-compile torch
	$(PYTHON)/bin/jupyter nbconvert --to notebook --execute --ExecutePreprocessor.record_timing=False \
		--output-dir $(NOTEBOOKS_OUT) notebooks/*.ipynb

# Plays the games behind data/results again: all of them, or those of the notebooks in ONLY.
results: build python
	ln -sf "$(abspath $(TARGET))/release/tafl-train" $(PYTHON)/bin/
	$(PYTHON)/bin/python notebooks/results.py --games "$(GAMES)" $(ONLY)

lint: apps/board/node_modules $(PYTHON)/ready
	cargo fmt --all --check
	@$(CARGO) clippy $(EVERYTHING) --features python --all-targets --test real_games --test slurm -- --deny warnings
	npm --prefix apps/board run lint
	$(PYTHON)/bin/ruff format --check $(PYTHON_CODE)
	$(PYTHON)/bin/ruff check $(PYTHON_CODE)
	$(PYTHON)/bin/mypy notebooks apps/python/python apps/python/benchmark.py
