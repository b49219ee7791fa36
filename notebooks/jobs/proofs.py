"""The size of the proof that each of Brandubh's first moves loses, and the proofs themselves. They take hours."""

import hashlib
from pathlib import Path

import pandas as pd

import tafl

from .common import Folders, save

VARIANT = "brandubh"
SAMPLES = 200
LEARNING_SECONDS = 100
# Easiest first.
MOVES = ["d1-b1", "d2-a2", "d1-c1", "d2-b2", "d2-c2"]
# What one call gives a move.
SECONDS = 7200


def examine(move: str, guide: Path, folders: Folders) -> dict[str, object]:
    out = folders.work / f"proof-{move}"
    estimate = tafl.command("solve", variant=VARIANT, guide=guide, moves=move, estimate=SAMPLES)
    standing = tafl.command("solve", variant=VARIANT, guide=guide, moves=move, out=out, seconds=SECONDS, megabytes=2000)
    row = {
        "move": move,
        "mean_estimate": estimate.positions,
        "median_estimate": estimate.median_positions,
        "positions": standing.positions,
        "nodes": standing.nodes,
        "expected_nodes": standing.expected_nodes,
        "core_minutes": round(standing.thread_seconds / 60, 1),
    }
    if standing.winner is None:
        return row
    checked = tafl.command("solve", check=out)
    proof = out / "proof.txt.gz"
    with proof.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return row | {"winner": checked.winner, "plies": checked.plies, "bytes": proof.stat().st_size, "sha256": digest}


def run(folders: Folders) -> None:
    guide = folders.work / "brandubh.guide"
    if not guide.exists():
        tafl.command("solve", variant=VARIANT, learn=guide, seconds=LEARNING_SECONDS)
    table = pd.DataFrame([examine(move, guide, folders) for move in MOVES])
    save("brandubh_proofs", table.convert_dtypes())
