"""The games that the estimate for people is fitted to: a usual study of each preset that has a human record."""

import pandas as pd

import tafl

from .common import DATA, Folders, in_parallel, save

# A new variant has no network of its own. So each preset starts from a relative's, which never learned its rules.
RELATIVES = {
    "copenhagen": "old-hnefatafl",
    "fetlar": "old-hnefatafl",
    "old-hnefatafl": "copenhagen",
    "tablut": "market",
    "tablut-2026": "market",
    "market": "tablut",
    "ashton": "tablut",
    "sea-battle": "tablut",
    "tawlbwrdd": "tawlbwrdd-bell",
    "tawlbwrdd-bell": "tawlbwrdd",
    "brandubh": "brandubh-walker",
    "brandubh-walker": "brandubh",
}
# The line is not fitted to these, so they test it.
HELD_OUT = {"magpie": "brandubh-walker"}
COUNTS = ["attacker_wins", "defender_wins", "draws"]


def run(folders: Folders) -> None:
    def study(variant: str) -> tafl.Result:
        # The work of five minutes on two cores, however many the machine has.
        settings = {"from": (RELATIVES | HELD_OUT)[variant], "minutes": 10, "threads": 1}
        return tafl.command("study", variant=variant, out=folders.work / f"calibration-{variant}", **settings)

    studies = in_parallel(study, RELATIVES | HELD_OUT)
    rungs = pd.concat(pd.DataFrame(found.ladder).assign(variant=found.variant) for found in studies)
    is_fitted = rungs["variant"].isin(RELATIVES) & rungs["rung"].str.match("careless|fallible|deep")
    rungs.loc[is_fitted, ["variant", "rung", *COUNTS]].to_csv(DATA / "calibration.csv", index=False)

    estimates = pd.DataFrame({"variant": found.variant, **found.human_estimate} for found in studies)
    save("human_estimates", estimates[["variant", "defender_score", "ci_low", "ci_high"]])
