"""The size of the proof that each of Brandubh's first moves loses, and the proofs themselves. They take hours."""

import hashlib

import pandas as pd

import tafl

from .common import Folders, save

VARIANT = "brandubh"
SAMPLES = 100
# Each first move, easiest first, with the seconds that a call may give it.
SECONDS = {"d2-a2": 3600, "d1-b1": 3600, "d2-b2": 3600, "d1-c1": 3600, "d2-c2": 3600}


def examine(move: str, folders: Folders) -> dict[str, object]:
    out = folders.work / f"proof-{move}"
    estimate = tafl.command("solve", variant=VARIANT, moves=move, estimate=SAMPLES)
    standing = tafl.command("solve", variant=VARIANT, moves=move, out=out, seconds=SECONDS[move], megabytes=2000)
    row = {
        "move": move,
        "estimated_positions": estimate.positions,
        "positions": standing.positions,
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
    save("brandubh_proofs", pd.DataFrame([examine(move, folders) for move in SECONDS]))
