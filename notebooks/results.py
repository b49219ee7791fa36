"""Plays the games behind data/results. Work that is already in the work folder is kept."""

import argparse
from pathlib import Path

from jobs import advice, balance, brandubh, calibration, fidchell, proofs
from jobs.common import Folders

JOBS = {
    "calibration": calibration.run,
    "balance": balance.run,
    "advice": advice.run,
    "fidchell": fidchell.run,
    "brandubh": brandubh.run,
    "proofs": proofs.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", metavar="NOTEBOOK", help=f"any of {', '.join(JOBS)}; all by default")
    parser.add_argument("--work", type=Path, default=Path("out/results"), help="the folder for the games")
    parser.add_argument(
        "--games", type=Path, default=Path(), help="the folder with people's copenhagen.csv and brandubh.csv"
    )
    flags = parser.parse_args()
    for name in set(flags.only) - set(JOBS):
        parser.error(f"there is no notebook {name}")
    flags.work.mkdir(parents=True, exist_ok=True)
    for name in flags.only or JOBS:
        JOBS[name](Folders(flags.work, flags.games))


if __name__ == "__main__":
    main()
