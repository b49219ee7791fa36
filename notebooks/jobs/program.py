"""The program `tafl`, which alone knows the rules."""

import json
import os
import re
import subprocess
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

DATA = Path(__file__).parents[2] / "data"
CARELESS = "neural:depth=1,noise=0.1"
FALLIBLE = "neural:nodes=1000,noise=0.03"
DEEP = "neural:nodes=5000,noise=0.005"

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class Tafl:
    program: str
    work: Path
    human_games: Path

    def __call__(self, *words: object) -> Any:
        done = subprocess.run([self.program, *map(str, words), "--json"], capture_output=True, text=True)
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return json.loads(done.stdout)

    def selfplay(self, name: str, variant: str, agent: str, games: int, openings: list[str] | None = None) -> Path:
        """A run from the real start, or from these openings."""
        flags: list[object] = ["--attackers", agent, "--defenders", agent, "--games", games, "--opening-plies", 0]
        if openings:
            suite = self.work / f"{name}.txt"
            suite.write_text("\n".join(openings) + "\n")
            flags += ["--openings", suite]
        self("selfplay", "--variant", variant, *flags, "--out", self.work / name)
        return self.work / name

    def table(self, run: Path, name: str) -> pd.DataFrame:
        self("analyze", run, "--out", f"{run}-tables")
        return pd.read_csv(f"{run}-tables/{name}.csv")

    def positions(self, run: Path) -> pd.DataFrame:
        self("export", run, "--only", "positions", "--agent", "random", "--out", f"{run}-positions")
        return pd.read_csv(f"{run}-positions/positions.csv")

    def best_move(
        self, variant: str, moves: list[str], agent: str, seed: int, is_wanted: Callable[[str], bool] | None = None
    ) -> str:
        """The agent's move. With `is_wanted`, its best among those, if there is any."""
        position = ["--variant", variant, "--moves", " ".join(moves), "--agent", agent, "--seed", seed]
        best: str = self("search", *position)["best_move"]
        if is_wanted is None or is_wanted(best):
            return best
        ranked = [line["best_move"] for line in self("search", *position, "--lines", 1000)["lines"]]
        return next(filter(is_wanted, ranked), best)

    def show(self, variant: str, moves: list[str]) -> Any:
        return self("show", "--variant", variant, "--moves", " ".join(moves))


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
