"""The presets' balance, and our first moves beside people's."""

import pandas as pd

from .program import DATA, FALLIBLE, Tafl, save


def run(tafl: Tafl) -> None:
    openings = []
    for variant in ["copenhagen", "brandubh"]:
        people = tafl.work / f"{variant}-people"
        tafl("import", tafl.human_games / f"{variant}.csv", "--variant", variant, "--out", people)
        for players, games in [
            ("people", people),
            ("network", tafl.selfplay(f"{variant}-fallible", variant, FALLIBLE, 600)),
        ]:
            table = tafl.table(games, "openings").query("depth <= 2").assign(players=players)
            openings.append(
                table[["variant", "players", "depth", "moves", "games", "defender_score", "ci_low", "ci_high"]]
            )
    save("openings", pd.concat(openings))

    tafl("experiment", DATA / "experiments/presets.toml", "--out", tafl.work / "presets")
    save("presets", pd.read_csv(tafl.work / "presets/ladder.csv").drop(columns="cell"))
    save("preset_verdicts", pd.read_csv(tafl.work / "presets/results.csv").loc[:, "variant":"rung"])
