"""Runs and tables as pandas frames. pandas is slow to import, so that waits until a frame is wanted."""

from __future__ import annotations

import os
import tempfile
from functools import cached_property
from typing import TYPE_CHECKING

from ._commands import Path, command
from ._native import Game, Records, Rules

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray

TABLES = ("win_rates", "game_lengths", "endings", "openings")


class Run:
    """The games of a run, each replayed and checked. `read_run` makes one."""

    def __init__(self, path: Path) -> None:
        self.path = os.path.abspath(path)
        self._records = Records(path)

    @property
    def rules(self) -> Rules:
        """The rules that its games were played by."""
        return self._records.rules

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game."""
        import pandas as pd

        return pd.DataFrame(self._records.games())

    @cached_property
    def positions(self) -> pd.DataFrame:
        """A row for each move, with the score that its player gave the position before it."""
        import pandas as pd

        return pd.DataFrame(self._records.positions())

    def planes(self) -> NDArray[np.uint8]:
        """For each row of `positions`, the position before its move. See `tafl.planes`."""
        return self._records.planes()

    def inputs(self) -> NDArray[np.uint8]:
        """The same as the inputs of tafl's own networks. See `tafl.inputs`."""
        return self._records.inputs()

    def game(self, number: int, plies: int | None = None) -> Game:
        """One of its games, whole or after so many `plies`. Only the rules decide that game's `winner`."""
        return self._records.game(number, plies)

    def table(self, name: str, **flags: object) -> pd.DataFrame:
        """A table of `tafl analyze`: "win_rates", "game_lengths", "endings" or "openings"."""
        if name not in TABLES:
            raise ValueError(f"there is no table {name!r}; there are {', '.join(TABLES)}")
        with tempfile.TemporaryDirectory() as folder:
            command("analyze", self.path, out=folder, **flags)
            return read_table(os.path.join(folder, f"{name}.csv"))

    def __reduce__(self) -> tuple[type[Run], tuple[str]]:
        return Run, (self.path,)

    def __repr__(self) -> str:
        return f"<Run of {self.rules.name} in {self.path}>"


def read_run(path: Path) -> Run:
    """Reads the folder that `selfplay`, `match` or `tafl import` has written.

    >>> run = read_run(selfplay("random", variant="brandubh", games=10).out)
    >>> len(run.positions) == len(run.planes()) == int(run.games.plies.sum())
    True
    >>> int(run.table("win_rates").games[0])
    10
    """
    return Run(path)


def read_table(path: Path) -> pd.DataFrame:
    """Reads any table that tafl has written, such as a study's ladder.csv.

    Only an empty cell is taken as missing, so that a player called "NA" keeps the name.
    """
    import pandas as pd

    table = pd.read_csv(path, keep_default_na=False, na_values=[""])
    # The mark that keeps a spreadsheet from taking a name for a formula.
    return table.replace(r"^'(?=\s*[=+\-@])", "", regex=True)
