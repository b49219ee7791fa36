"""Advice given to players of copenhagen-lite."""

import random
import re
from collections.abc import Callable

import pandas as pd

import tafl

from .common import CARELESS, DEEP, FALLIBLE, Folders, best_move, exported_positions, in_parallel, place, ranks, save

VARIANT = "copenhagen-lite"
SKILLS = [("random", "random", 500), ("careless", CARELESS, 1000), ("fallible", FALLIBLE, 600), ("deep", DEEP, 200)]
PLANNER = "neural:depth=2,noise=0.03"
PLAN_PLIES = 10
PLAN_OPENINGS = 300
CORNERS = ["a1", "a11", "k1", "k11"]
THRONE = "f6"

# Whether a move follows a plan, given where the king stands.
Plan = Callable[[str, str, str], bool]


def distance(one: str, other: str) -> int:
    return sum(abs(a - b) for a, b in zip(place(one), place(other), strict=True))


def to_corner(square: str) -> int:
    return min(distance(square, corner) for corner in CORNERS)


ATTACKERS_PLANS: dict[str, Plan] = {
    "guard the corners": lambda start, end, king: (
        to_corner(end) <= 3 and end[0] not in "ak" and place(end)[1] not in (0, 10)
    ),
    "chase the king": lambda start, end, king: distance(end, king) <= 3 and distance(end, king) < distance(start, king),
    "attack freely": lambda start, end, king: True,
}
DEFENDERS_PLANS: dict[str, Plan] = {
    "leave the throne": lambda start, end, king: start == king if king == THRONE else end != THRONE,
    "stay on the throne": lambda start, end, king: start != king,
}


def follow(plan: Plan, moves: list[str], seed: int) -> str:
    """The opening in which the side to move follows a plan for five moves, and the other plays freely."""
    king, game = THRONE, tafl.Game(VARIANT, moves=moves)
    for ply in range(PLAN_PLIES):

        def is_wanted(move: str, king: str = king) -> bool:
            start, end = move.split("-")
            return plan(start, end, king)

        move = best_move(game, PLANNER, seed * PLAN_PLIES + ply, None if ply % 2 else is_wanted)
        king = move.split("-")[1] if move.startswith(f"{king}-") else king
        game.play(move)
        if game.winner is not None:
            # The players are handed the position before the end, and find it for themselves.
            game.undo()
            break
    return " ".join(game.moves)


def first_chances_to_leave(positions: pd.DataFrame) -> list[list[str]]:
    """Games up to the first turn on which the king could step off the throne."""

    def first_chance(moves: list[str]) -> list[str]:
        for ply in range(3, min(len(moves), 40), 2):
            if any(move.startswith(f"{THRONE}-") for move in tafl.Game(VARIANT, moves=moves[:ply]).legal_moves()):
                return moves[:ply]
        return []

    games = [list(game["move"]) for _, game in positions.groupby("game")]
    return [moves for moves in in_parallel(first_chance, games[:PLAN_OPENINGS]) if moves]


def plans(folders: Folders, positions: pd.DataFrame) -> pd.DataFrame:
    chances, rows = first_chances_to_leave(positions), []
    for name, plan in (ATTACKERS_PLANS | DEFENDERS_PLANS).items():
        starts: list[list[str]] = chances if name in DEFENDERS_PLANS else [[]] * PLAN_OPENINGS

        def opening(seed: int, plan: Plan = plan, starts: list[list[str]] = starts) -> str:
            return follow(plan, starts[seed], seed)

        openings = in_parallel(opening, range(len(starts)))
        run = folders.selfplay(name.replace(" ", "-"), VARIANT, FALLIBLE, len(openings), openings)
        rows.append(run.table("win_rates").assign(plan=name, distinct_openings=len(set(openings))))
    return pd.concat(rows)[
        ["plan", "games", "distinct_openings", "draws", "unfinished", "defender_score", "ci_low", "ci_high"]
    ]


def without_a_man(positions: pd.DataFrame) -> pd.DataFrame:
    """The search's value of a position from each game: whole, and with a random man of either side gone."""
    sample = positions.query("ply == 10").head(200)

    def values(record: str) -> dict[str, float]:
        board, found = "/" + "/".join(ranks(record)) + "/", {}
        for name, letter in [("whole", "."), ("less_an_attacker", "t"), ("less_a_defender", "T")]:
            at = random.Random(record).choice([at for at, piece in enumerate(board) if piece == letter])
            changed = re.sub(r"\.+", lambda run: str(len(run[0])), f"{board[:at]}.{board[at + 1 :]}")
            found[name] = tafl.search(tafl.Game(VARIANT, position=changed), "neural:nodes=20000").defender_score
        return found

    return pd.DataFrame(in_parallel(values, sample["position"])).round(3)


def run(folders: Folders) -> None:
    endings, corners, men, positions = [], [], [], {}
    for skill, agent, games in SKILLS:
        games_run = folders.selfplay(f"lite-{skill}", VARIANT, agent, games)
        endings.append(games_run.table("endings").assign(skill=skill)[["skill", "winner", "reason", "games"]])
        positions[skill] = table = exported_positions(games_run).assign(skill=skill)
        most = table.query("side_to_move == 'attackers'").groupby(["skill", "game", "winner"])["open_corners"].max()
        corners.append(most.reset_index().value_counts(["skill", "open_corners", "winner"], sort=False))
        men.append(
            table.query("ply == 30").value_counts(["skill", "attackers_left", "defenders_left", "winner"], sort=False)
        )
    save("advice_endings", pd.concat(endings))
    save("advice_open_corners", pd.concat(corners).reset_index(name="games"))
    save("advice_men", pd.concat(men).reset_index(name="games"))
    save("advice_without_a_man", without_a_man(positions["fallible"]))
    save("advice_plans", plans(folders, positions["fallible"]))
