"""What the jobs share."""

import os
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import pandas as pd

import tafl

DATA = Path(__file__).parents[2] / "data"
CARELESS = "neural:depth=1,noise=0.1"
FALLIBLE = "neural:nodes=1000,noise=0.03"
DEEP = "neural:nodes=5000,noise=0.005"

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class Folders:
    work: Path
    human_games: Path

    def selfplay(self, name: str, variant: str, agent: str, games: int, openings: list[str] | None = None) -> tafl.Run:
        """A run from the real start, or from these openings."""
        suite = self.work / f"{name}.txt" if openings else None
        if suite and openings:
            suite.write_text("\n".join(openings) + "\n")
        tafl.selfplay(agent, variant=variant, games=games, opening_plies=0, openings=suite, out=self.work / name)
        return tafl.read_run(self.work / name)


def exported_positions(run: tafl.Run) -> pd.DataFrame:
    tafl.command("export", run.path, only="positions", agent="random", out=f"{run.path}-positions")
    return tafl.read_table(f"{run.path}-positions/positions.csv")


def best_move(game: tafl.Game, agent: str, seed: int, is_wanted: Callable[[str], bool] | None = None) -> str:
    """The agent's move. With `is_wanted`, its best among those, if there is any."""
    best: str = tafl.search(game, agent, seed=seed).best_move
    if is_wanted is None or is_wanted(best):
        return best
    lines = tafl.search(game, agent, seed=seed, lines=1000).lines
    ranked = [move for line in lines for move in [line.best_move, *line.mirror_images]]
    return next(filter(is_wanted, ranked), best)


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def ranks(record: str) -> list[str]:
    """A position record with a dot for each empty square, from rank 1 up."""
    return re.sub(r"\d+", lambda run: "." * int(run[0]), record).strip("/").split("/")


def place(square: str) -> tuple[int, int]:
    """A square's file and rank, from 0."""
    return ord(square[0]) - ord("a"), int(square[1:]) - 1


def save(name: str, table: pd.DataFrame) -> None:
    table.to_csv(DATA / "results" / f"{name}.csv", index=False, float_format="%.6g")
