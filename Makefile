# `cargo build --release` alone builds everything but the trainer, and needs no libtorch.

VARIANT ?= copenhagen-lite
MINUTES ?= 5
OUT ?= out/$(notdir $(basename $(VARIANT)))

TARGET := $(or $(CARGO_TARGET_DIR),target)
CARGO := libtorch="$$(scripts/libtorch.sh)" && LIBTORCH="$$libtorch" cargo
# One profile for everything, so that the bindings to libtorch are compiled once.
EVERYTHING := --release --locked --workspace

.PHONY: build study test test-real-games lint

build:
	@$(CARGO) build $(EVERYTHING)

study: build
	"$(TARGET)/release/tafl" study --variant "$(VARIANT)" --minutes $(MINUTES) --out "$(OUT)"

test:
	@$(CARGO) test $(EVERYTHING)

test-real-games:
	@export TAFL_REAL_GAMES="$(abspath $(GAMES))" && $(CARGO) test $(EVERYTHING) --test real_games

lint:
	cargo fmt --all --check
	@$(CARGO) clippy $(EVERYTHING) --all-targets --test real_games -- --deny warnings
