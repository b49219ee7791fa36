#!/usr/bin/env bash
# Fetches libtorch with a Python that has no wheel of it, and checks that tafl compiles for Windows.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${CARGO_TARGET_DIR:-$PWD/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

command -v micromamba >/dev/null || {
    echo "error: this needs micromamba, for an older Python and Rust's library for Windows" >&2
    exit 1
}
tools() {
    [ -f "$target/$1/ready" ] || micromamba create --quiet --yes --prefix "$target/$1" --channel conda-forge "${@:2}"
    touch "$target/$1/ready"
}

# A stand-in with the real wheel's tags and its limit on Python, in place of gigabytes.
tools old-python python=3.9 pip
version=$(sed -n 's/^version=//p' apps/cli/src/trainer/libtorch.sh)
tag=cp311-cp311-manylinux_2_28_$(uname -m)
(
    cd "$scratch"
    info=torch-$version.dist-info
    mkdir -p torch/include/torch torch/lib "$info"
    touch torch/include/torch/torch.h torch/lib/libtorch_cpu.so "$info/RECORD"
    echo "__version__ = '$version'" >torch/version.py
    printf '%s\n' "Metadata-Version: 2.1" "Name: torch" "Version: $version" "Requires-Python: >=3.11" >"$info/METADATA"
    printf '%s\n' "Wheel-Version: 1.0" "Root-Is-Purelib: false" "Tag: $tag" >"$info/WHEEL"
    "$target/old-python/bin/python3" -m zipfile --create "torch-$version-$tag.whl" torch "$info"
)
libtorch=$(PATH=$target/old-python/bin:$PATH XDG_CACHE_HOME=$scratch/cache PIP_NO_INDEX=1 PIP_FIND_LINKS=$scratch \
    env -u LIBTORCH apps/cli/src/trainer/libtorch.sh)
test -f "$libtorch/lib/libtorch_cpu.so"

tools windows-rust rust=1.90.0 rust-std-x86_64-pc-windows-msvc=1.90.0
RUSTC=$target/windows-rust/bin/rustc \
    cargo check --locked --package tafl --target x86_64-pc-windows-msvc --target-dir "$target/windows"
