"""Brandubh's first moves: by the book, by search, by play and by proof."""

from typing import Any

import pandas as pd

from .program import DEEP, FALLIBLE, Tafl, in_parallel, save

VARIANT = "brandubh"
SOLVER_SECONDS = 30


def run(tafl: Tafl) -> None:
    def examine(entry: Any) -> dict[str, object]:
        position = ["--variant", VARIANT, "--moves", entry["move"]]
        search = tafl("search", *position, "--agent", "neural:nodes=20000000")
        solution = tafl("solve", *position, "--max-plies", 41, "--seconds", SOLVER_SECONDS)
        return {
            "move": entry["move"],
            "book_value": entry["value"],
            "book_depth": entry["depth"],
            "search_value": search["defender_score"],
            "search_depth": search["depth"],
            "best_reply": search["best_move"],
            "proved_winner": solution["winner"],
            "proved_plies": solution["plies"],
            "plies_ruled_out": solution["plies_ruled_out"],
        }

    first_moves = tafl("book", "show", VARIANT)["moves"]
    save("brandubh_first_moves", pd.DataFrame(in_parallel(examine, first_moves)))
    rates = [
        tafl.table(tafl.selfplay(f"brandubh-{move}-{skill}", VARIANT, agent, 400, [move]), "win_rates").assign(
            move=move, skill=skill
        )
        for move in [entry["move"] for entry in first_moves]
        for skill, agent in [("fallible", FALLIBLE), ("deep", DEEP)]
    ]
    columns = ["move", "skill", "games", "distinct_games", "defender_score", "ci_low", "ci_high", "mean_plies"]
    save("brandubh_play", pd.concat(rates)[columns])
