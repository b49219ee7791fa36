#!/usr/bin/env bash
# Installs the working tree from git and from its packages, and has each learn with the source gone.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
source=tafl-install-test-$$
trap 'rm -rf "$scratch"' EXIT
# Cargo takes a git source as unchanged, so a target folder that was kept would give the last test's program.
export CARGO_TARGET_DIR=$scratch/target
# The packaging is under test, and optimising its four builds would take most of the time.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0

mkdir "$scratch/$source" "$scratch/packages"
tar -c --exclude=.git --exclude=target --exclude=./out --exclude=node_modules . |
    tar -x --no-same-owner -C "$scratch/$source"
cd "$scratch/$source"
git init --quiet
git add --all
git -c user.name=test -c user.email=test@localhost commit --quiet --message test
cargo package --workspace --locked --no-verify

cd "$scratch"
cargo install --locked --git "file://$scratch/$source" tafl --root from-git
rm -rf "$source"
from-git/bin/tafl install-trainer
rm -rf "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/"$source"-*

cd packages
for package in "$CARGO_TARGET_DIR"/package/*.crate; do tar -xzf "$package"; done
patches=()
for folder in tafl-*-*/; do patches+=("--config=patch.crates-io.${folder%-*}.path='$PWD/$folder'"); done
cargo install --path tafl-[0-9]*/ "${patches[@]}" --root ../from-packages
cd ..
from-packages/bin/tafl install-trainer
rm -rf packages

printf 'nodes = 20\npositions_per_generation = 500\n' >brief.toml
for root in from-git from-packages; do
    env -i "$root/bin/tafl" book show tablut
    env -i "$root/bin/tafl" learn --variant brandubh --recipe brief.toml --generations 1 --no-matches --out "$root/learning"
    env -i "$root/bin/tafl" study --variant brandubh --networks 0 --nodes 50 --games 2 --out "$root/study"
    test -s "$root/learning/best.net"
    test -s "$root/study/report.html"
done
