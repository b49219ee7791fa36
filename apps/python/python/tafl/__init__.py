"""Tafl (hnefatafl) games: rules, strong players, matches, and environments for reinforcement learning.

>>> import tafl
>>> game = tafl.Game(tafl.Rules("tablut", {"king.armed": "no"}))
>>> game.play("e3-c3")
>>> def first_move(game):
...     return game.legal_moves()[0]
>>> tafl.match(first_move, "heuristic:depth=2", variant="tablut", games=20, seed=1).score
0.0
"""

from ._books import Book
from ._commands import Result, command, search, solve
from ._native import LADDER, Agent, Game, Rules, __version__, action_masks, inputs, planes, presets
from ._play import batched, match, selfplay
from ._runs import Run, read_run, read_table
from ._vector import Step, VectorEnv

__all__ = [
    "LADDER",
    "Agent",
    "Book",
    "Game",
    "Result",
    "Rules",
    "Run",
    "Step",
    "VectorEnv",
    "__version__",
    "action_masks",
    "batched",
    "command",
    "inputs",
    "match",
    "planes",
    "presets",
    "read_run",
    "read_table",
    "search",
    "selfplay",
    "solve",
]
