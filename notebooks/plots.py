"""What the notebooks share: their results, and a way to draw a score."""

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

DATA = Path(__file__).parents[1] / "data"

plt.rcParams.update({"figure.dpi": 80, "axes.spines.top": False, "axes.spines.right": False})


def results(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / "results" / f"{name}.csv")


def human_records() -> pd.DataFrame:
    return with_interval(pd.read_csv(DATA / "humans.csv", index_col="variant"))


def with_interval(table: pd.DataFrame) -> pd.DataFrame:
    """Adds Wilson's 95% interval to a table of `defender_score` and `games`."""
    score, pull = table["defender_score"], 1.96**2 / table["games"]
    centre, radius = (score + pull / 2) / (1 + pull), (pull * score * (1 - score) + pull**2 / 4) ** 0.5 / (1 + pull)
    return table.assign(ci_low=centre - radius, ci_high=centre + radius)


def scores(tables: dict[str, pd.DataFrame], title: str) -> None:
    """Draws the defenders' score with its interval for each row of each table, in the first one's order."""
    rows = list(next(iter(tables.values())).index)
    axes: Axes = plt.subplots(figsize=(8, 1.3 + len(rows) * (0.2 + 0.1 * len(tables))), layout="constrained")[1]
    for number, (name, table) in enumerate(tables.items()):
        places = [rows.index(row) + 0.22 * (number - (len(tables) - 1) / 2) for row in table.index]
        score = table["defender_score"]
        margins = [(score - table["ci_low"]).clip(lower=0), (table["ci_high"] - score).clip(lower=0)]
        axes.errorbar(score, places, xerr=margins, fmt="os^"[number], label=name, clip_on=False)
    axes.axvline(0.5, color="grey", linewidth=1)
    axes.set_yticks(range(len(rows)), [str(row) for row in rows])
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xlabel="defenders' score, with 95% interval", title=title)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    if len(tables) > 1:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
