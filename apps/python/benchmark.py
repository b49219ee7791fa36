"""Steps a second of CPU time, on one thread, with random legal moves. Peers are measured if they are installed."""

import contextlib
import importlib
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import tafl
import tafl.pettingzoo

ROUNDS = 5
SECONDS = 1.0

# Takes some steps, and says how many.
Stepper = Callable[[], int]


def vector(games: int) -> Stepper:
    env = tafl.VectorEnv("tablut", games)
    return lambda: len(env.step(env.sample()).reward)


def aec(env: Any) -> Stepper:
    def one_game() -> int:
        env.reset()
        steps = 0
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                break
            env.step(random.choice(np.flatnonzero(observation["action_mask"])))
            steps += 1
        return steps

    return one_game


def game() -> int:
    played = tafl.Game("copenhagen")
    while played.winner is None and played.plies < 200:
        played.play(random.choice(played.legal_moves()))
    return played.plies


def pyhnefatafl(package: Any) -> Stepper:
    def one_game() -> int:
        board, steps = package.Board(), 0
        while not board.is_game_over() and steps < 200:
            board.push(random.choice(list(board.legal_moves)))
            steps += 1
        return steps

    return one_game


def rate(stepper: Stepper) -> float:
    steps, started = 0, time.process_time()
    while (seconds := time.process_time() - started) < SECONDS:
        steps += stepper()
    return steps / seconds


def main() -> None:
    steppers = {f"tafl.VectorEnv, {games} games of tablut": vector(games) for games in [256, 1024, 4096]}
    steppers["tafl.pettingzoo, tablut"] = aec(tafl.pettingzoo.env("tablut"))
    with contextlib.suppress(ImportError):
        steppers["PettingZoo's chess"] = aec(importlib.import_module("pettingzoo.classic.chess.chess").env())
    steppers["tafl.Game, copenhagen, no arrays"] = game
    with contextlib.suppress(ImportError):
        steppers["pyhnefatafl, no arrays"] = pyhnefatafl(importlib.import_module("hnefatafl"))
    rounds = [[rate(stepper) for stepper in steppers.values()] for _ in range(ROUNDS)]
    for name, rates in zip(steppers, zip(*rounds, strict=True), strict=True):
        print(f"{statistics.median(rates):12,.0f}  {name}")


if __name__ == "__main__":
    main()
