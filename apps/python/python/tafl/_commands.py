"""The commands of the program, run in this process."""

import json
import os
import sysconfig
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from . import _native
from ._native import Agent, Game, Rules

Path: TypeAlias = str | os.PathLike[str]
Variant: TypeAlias = Rules | Path

_native.set_own_path(os.path.join(sysconfig.get_path("scripts"), "tafl"))


class Result(dict[str, Any]):
    """What a command prints with `--json`. Each key is also an attribute."""

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(f"there is no `{key}`; this result has {', '.join(self)}")
        return self[key]

    def __dir__(self) -> list[str]:
        return [*self, *super().__dir__()]


def _word(value: object) -> str:
    match value:
        case Rules():
            return value.to_json()
        case Agent():
            return value.spec
        case os.PathLike():
            return os.fsdecode(value)
    return str(value)


def _flags(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    match value:
        case None | False:
            return []
        case True:
            return [flag]
        case Mapping():
            return [
                f"{flag}={key}={item if isinstance(item, str) else json.dumps(item)}" for key, item in value.items()
            ]
        case list() | tuple():
            return [f"{flag}={_word(item)}" for item in value]
    return [f"{flag}={_word(value)}"]


def call(name: str, words: Sequence[object], flags: Mapping[str, object], guests: Sequence[object] = ()) -> Result:
    arguments = name.split() + [word for flag in flags.items() for word in _flags(*flag)]
    if words:
        arguments += ["--", *map(_word, words)]
    result: Result = json.loads(_native.call(arguments, guests), object_hook=Result)
    return result


def command(name: str, /, *words: object, **flags: object) -> Result:
    """Runs any command that has an answer in JSON, such as "study", "import" or "book build".

    `max_plies=9` is `--max-plies 9`, and `True` is a flag alone. A list repeats its flag, and a dict
    gives a `KEY=VALUE` for each item.

    >>> command("perft", variant="brandubh", set={"king.armed": "no"}, depth=2).nodes
    960
    """
    return call(name, words, flags)


def _position(game: Game) -> dict[str, object]:
    if not isinstance(game, Game):
        raise TypeError(f"give a tafl.Game, not {type(game).__name__}")
    rules, start, side, moves = game._live_parts()
    return {"variant": rules, "position": start, "side": side, "moves": " ".join(moves)}


def search(game: Game, agent: str | Agent | None = None, *, lines: int = 1, threads: int = 1, seed: int = 0) -> Result:
    """The best moves of a game's position, as `tafl search` gives them. Scores are the defenders'.

    >>> game = Game("brandubh", position="/2tK3/7/7/t6/7/7/7/", side="defenders")
    >>> found = search(game, "neural:nodes=1000")
    >>> found.best_move, found.defender_score
    ('d1-g1', 1.0)
    """
    return command("search", **_position(game), agent=agent, lines=lines, threads=threads, seed=seed)


def solve(
    game: Game, *, max_plies: int | None = None, seconds: float | None = None, megabytes: int | None = None
) -> Result:
    """Looks for a forced win for either side, as `tafl solve` does. `winner` is None if it finds none.

    >>> proof = solve(Game("brandubh", position="/7/7/7/t6/7/2K4/7/", side="defenders"))
    >>> proof.winner, proof.plies
    ('defenders', 3)
    """
    return command("solve", **_position(game), max_plies=max_plies, seconds=seconds, megabytes=megabytes)
