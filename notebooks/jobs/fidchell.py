"""McKenny's claims for fidchell."""

from collections.abc import Callable
from itertools import product

import pandas as pd

from .program import CARELESS, DATA, DEEP, FALLIBLE, Tafl, in_parallel, place, ranks, save

VARIANT = "fidchell"
BOX = {"d4", "f4", "d6", "f6"}
INSIDE_THE_BOX = {"e5", "e4", "e6", "d5", "f5"}
BUILDING_MOVES = ["e4-d4", "d5-d6", "e6-f6", "f5-f4"]
BOX_GAMES = 40
MAX_PLIES = 500
PLAYER = "neural:nodes=10000,noise=0.01"

# What the defenders allow themselves once the box stands, by a move's two squares.
PLANS: dict[str, Callable[[str, str], bool]] = {
    "sit in it": lambda start, end: start not in BOX and (start not in INSIDE_THE_BOX or end in INSIDE_THE_BOX),
    "keep it, and run": lambda start, end: start not in BOX,
    "play freely": lambda start, end: True,
}


def has_box(record: str) -> bool:
    board = ranks(record)
    return all(board[rank][file] == "T" for file, rank in map(place, BOX))


def box_game(tafl: Tafl, plan: str, seed: int) -> dict[str, object]:
    """The defenders build the box at once, against attackers who play freely, and then follow a plan."""
    moves: list[str] = []
    shown, was_built, was_broken = tafl.show(VARIANT, moves), False, False

    def is_wanted(move: str) -> bool:
        return PLANS[plan](*move.split("-")) if was_built else move in BUILDING_MOVES

    while shown["winner"] == "unfinished" and len(moves) < MAX_PLIES:
        is_defending, stood = shown["side_to_move"] == "defenders", has_box(shown["position"])
        moves.append(
            tafl.best_move(VARIANT, moves, PLAYER, seed * MAX_PLIES + len(moves), is_wanted if is_defending else None)
        )
        shown = tafl.show(VARIANT, moves)
        was_built |= has_box(shown["position"])
        was_broken |= stood and not BOX.isdisjoint(shown["captured"])
    return {
        "plan": plan,
        "was_built": was_built,
        "was_broken": was_broken,
        "winner": shown["winner"],
        "reason": shown["reason"],
        "plies": len(moves),
    }


def run(tafl: Tafl) -> None:
    skills = [
        ("random", "random", 2000),
        ("careless heuristic", "heuristic:depth=1,noise=0.1", 2000),
        ("careless", CARELESS, 2000),
        ("fallible", FALLIBLE, 1000),
        ("deep", DEEP, 600),
        ("deeper", "neural:nodes=30000,noise=0.005", 200),
    ]
    ladder = []
    for skill, agent, games in skills:
        games_run = tafl.selfplay(f"fidchell-{skill.replace(' ', '-')}", VARIANT, agent, games)
        positions = tafl.positions(games_run)
        boxed = positions[positions["position"].map(has_box)]["game"].nunique()
        ladder.append(tafl.table(games_run, "win_rates").assign(skill=skill, games_with_box=boxed))
    save("fidchell_ladder", pd.concat(ladder).drop(columns=["variant", "defenders", "forfeits", "openings"]))
    save(
        "fidchell_box", pd.DataFrame(in_parallel(lambda game: box_game(tafl, *game), product(PLANS, range(BOX_GAMES))))
    )

    out = tafl.work / "fidchell-rules"
    tafl("experiment", DATA / "experiments/fidchell-rules.toml", "--out", out)
    save("fidchell_rules", pd.read_csv(out / "results.csv").loc[:, "variant":"mean_plies"])
    save("fidchell_effects", pd.read_csv(out / "effects.csv"))
