"""The presets' balance, and our first moves beside people's."""

import pandas as pd

import tafl

from .common import DATA, FALLIBLE, Folders, save


def run(folders: Folders) -> None:
    openings = []
    for variant in ["copenhagen", "brandubh"]:
        people = folders.work / f"{variant}-people"
        tafl.command("import", folders.human_games / f"{variant}.csv", variant=variant, out=people)
        for players, games in [
            ("people", tafl.read_run(people)),
            ("network", folders.selfplay(f"{variant}-fallible", variant, FALLIBLE, 600)),
        ]:
            table = games.table("openings").query("depth <= 2").assign(players=players)
            openings.append(
                table[["variant", "players", "depth", "moves", "games", "defender_score", "ci_low", "ci_high"]]
            )
    save("openings", pd.concat(openings))

    tafl.command("experiment", DATA / "experiments/presets.toml", out=folders.work / "presets")
    save("presets", tafl.read_table(folders.work / "presets/ladder.csv").drop(columns="cell"))
    verdicts = tafl.read_table(folders.work / "presets/results.csv").loc[:, "variant":"rung"]
    save("preset_verdicts", verdicts.drop(columns="rank"))
