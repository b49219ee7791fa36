#!/bin/sh
# Prints the folder of the libtorch that the trainer needs, installing it in the user's cache first
# if need be. Everything else goes to standard error.
set -eu

# Each release of the tch crate works with one release of libtorch.
version=2.15.0
# The oldest Python that has a wheel of it.
wheel_python=3.11

fail() {
    echo "error: $*" >&2
    exit 1
}

is_right() {
    [ -d "$1/include/torch" ] && ls "$1"/lib/*torch_cpu.* >/dev/null 2>&1 &&
        grep -qsF "$version" "$1/build-version" "$1/version.py"
}

if [ -n "${LIBTORCH:-}" ]; then
    if ! is_right "$LIBTORCH"; then
        echo "error: LIBTORCH=$LIBTORCH is not libtorch $version" >&2
        echo "  run \`unset LIBTORCH\`, and the same command installs the right one" >&2
        exit 2
    fi
    cd "$LIBTORCH" && pwd
    exit
fi

home=${XDG_CACHE_HOME:-$HOME/.cache}/tafl/torch-$version
mkdir -p "${home%/*}"
# A second install waits for the first.
if command -v flock >/dev/null && [ -w "${home%/*}" ]; then
    exec 9>"$home.lock"
    flock 9 || true
fi

# `ready` is written last, so an interrupted install starts again.
if [ ! -f "$home/ready" ] || ! is_right "$home"/lib/python*/site-packages/torch; then
    command -v python3 >/dev/null || fail "installing libtorch needs Python 3; or set LIBTORCH to a libtorch $version"
    echo "Installing libtorch $version in $home" >&2
    rm -rf "$home"
    if python3 -m venv "$home" >/dev/null 2>&1; then
        python=$home/bin/python
    elif python3 -m pip --version >/dev/null 2>&1; then
        python=python3
    else
        fail "this Python has neither venv nor pip; add one, or set LIBTORCH to a libtorch $version"
    fi
    # Only the wheel's libraries are used, so it need not be for this Python. pip unpacks it in
    # TMPDIR first, which may be too small.
    mkdir -p "$home"
    install() {
        TMPDIR=$home "$python" -m pip install --quiet --no-compile --python-version "$wheel_python" \
            --ignore-requires-python --only-binary=:all: --target "$home/lib/python/site-packages" \
            "$@" "torch==$version" >&2
    }
    # The default wheel brings 5 GB of CUDA libraries, which only an NVIDIA GPU has a use for.
    if command -v nvidia-smi >/dev/null ||
        ! install --retries 2 --timeout 20 --index-url https://download.pytorch.org/whl/cpu 2>"$home.log"; then
        [ ! -s "$home.log" ] || echo "The CPU-only wheel could not be had; $home.log says why" >&2
        echo "Taking the default wheel, which is about 5 GB on Linux" >&2
        install || fail "pip could not install torch $version, for the reason above
  it has wheels for Linux with glibc 2.28 (x86-64 and ARM64) and macOS 14 on Apple silicon, and needs pip 20.3
  elsewhere, set LIBTORCH to a libtorch $version of your own; \`tafl study --agent heuristic\` needs none"
    fi
    touch "$home/ready"
fi

printf '%s\n' "$home"/lib/python*/site-packages/torch
