"""Brandubh's first moves: by the book, by search and by play. And what would make it fair."""

import pandas as pd

import tafl

from .common import DEEP, FALLIBLE, Folders, in_parallel, save

VARIANT = "brandubh"


def fairer(folders: Folders) -> None:
    found = tafl.command("rebalance", variant=VARIANT, minutes=10, out=folders.work / "brandubh-fair")
    best = found.candidates[0]
    study = tafl.command("study", variant=best.rules, minutes=10, seed=7, out=folders.work / "brandubh-fair-study")
    rows = [{**candidate, "measured_by": "rebalance"} for candidate in found.candidates]
    rows.append({**found.original, "description": "no change", "measured_by": "rebalance"})
    rows.append({**study.verdict, "description": best.description, "measured_by": "a separate study"})
    save("brandubh_fairer", pd.DataFrame(rows)[["description", "measured_by", "defender_score", "ci_low", "ci_high"]])


def first_moves(folders: Folders) -> None:
    def examine(entry: tafl.Result) -> dict[str, object]:
        game = tafl.Game(VARIANT, moves=entry.move)
        search = tafl.search(game, "neural:nodes=20000000")
        return {
            "move": entry["move"],
            "book_value": entry["value"],
            "book_depth": entry["depth"],
            "search_value": search["defender_score"],
            "search_depth": search["depth"],
            "best_reply": search["best_move"],
        }

    entries = tafl.Book(VARIANT).moves(tafl.Game(VARIANT))
    save("brandubh_first_moves", pd.DataFrame(in_parallel(examine, entries)))
    rates = [
        folders.selfplay(f"brandubh-{move}-{skill}", VARIANT, agent, 400, [move])
        .table("win_rates")
        .assign(move=move, skill=skill)
        for move in [entry["move"] for entry in entries]
        for skill, agent in [("fallible", FALLIBLE), ("deep", DEEP)]
    ]
    columns = ["move", "skill", "games", "distinct_games", "defender_score", "ci_low", "ci_high", "mean_plies"]
    save("brandubh_play", pd.concat(rates)[columns])


def run(folders: Folders) -> None:
    first_moves(folders)
    fairer(folders)
