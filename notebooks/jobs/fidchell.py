"""McKenny's claims for fidchell."""

from collections.abc import Callable
from itertools import product

import pandas as pd

import tafl

from .common import (
    CARELESS,
    DATA,
    DEEP,
    FALLIBLE,
    Folders,
    best_move,
    exported_positions,
    in_parallel,
    place,
    ranks,
    save,
)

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


def box_game(plan: str, seed: int) -> dict[str, object]:
    """The defenders build the box at once, against attackers who play freely, and then follow a plan."""
    game, was_built, was_broken = tafl.Game(VARIANT), False, False

    def is_wanted(move: str) -> bool:
        return PLANS[plan](*move.split("-")) if was_built else move in BUILDING_MOVES

    while game.winner is None and game.plies < MAX_PLIES:
        is_defending, stood = game.side_to_move == "defenders", has_box(game.position)
        game.play(best_move(game, PLAYER, seed * MAX_PLIES + game.plies, is_wanted if is_defending else None))
        was_built |= has_box(game.position)
        was_broken |= stood and not BOX.isdisjoint(game.captured)
    return {
        "plan": plan,
        "was_built": was_built,
        "was_broken": was_broken,
        "winner": game.winner or "unfinished",
        "reason": game.reason,
        "plies": game.plies,
    }


def run(folders: Folders) -> None:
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
        games_run = folders.selfplay(f"fidchell-{skill.replace(' ', '-')}", VARIANT, agent, games)
        positions = exported_positions(games_run)
        boxed = positions[positions["position"].map(has_box)]["game"].nunique()
        ladder.append(games_run.table("win_rates").assign(skill=skill, games_with_box=boxed))
    save("fidchell_ladder", pd.concat(ladder).drop(columns=["variant", "defenders", "forfeits", "openings"]))
    save("fidchell_box", pd.DataFrame(in_parallel(lambda game: box_game(*game), product(PLANS, range(BOX_GAMES)))))

    out = folders.work / "fidchell-rules"
    tafl.command("experiment", DATA / "experiments/fidchell-rules.toml", out=out)
    save("fidchell_rules", tafl.read_table(out / "results.csv").loc[:, "variant":"mean_plies"])
    save("fidchell_effects", tafl.read_table(out / "effects.csv"))
