"""Self-play and matches, in which any function is an agent."""

import os
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, SupportsIndex, TypeAlias

from ._commands import Path, Result, Variant, call
from ._native import Agent, Game

Move: TypeAlias = str | SupportsIndex
MAX_BATCH = 1024


@dataclass(frozen=True)
class Guest:
    """A function that plays. With a `size`, it takes a list of games."""

    name: str
    function: Callable[[Any], Any]
    size: int | None


Player: TypeAlias = str | Agent | Guest | Callable[[Game], Move]


def _name(function: object) -> str:
    return "python:" + " ".join(str(getattr(function, "__name__", type(function).__name__)).split())


def batched(function: Callable[[list[Game]], Iterable[Move]], size: int = 64) -> Guest:
    """An agent that is given a list of up to `size` games, and answers with a move or an action for each.

    >>> def first_actions(games):
    ...     return action_masks(games).argmax(axis=1)
    >>> match(batched(first_actions), "random", variant="brandubh", games=100).games
    100
    """
    if not callable(function):
        raise TypeError(f"give a function, not {type(function).__name__}")
    if not isinstance(size, int) or not 1 <= size <= MAX_BATCH:
        raise ValueError(f"size={size!r}: give a whole number from 1 to {MAX_BATCH}")
    return Guest(_name(function), function, size)


def _seat(agents: Sequence[Player], out: Path | None) -> tuple[list[str | Agent], list[Guest | None]]:
    """The agents for the command line, with a stand-in for each function; and the functions."""
    guests: list[Guest | None] = []
    namesakes: dict[str, list[object]] = {}
    for agent in agents:
        if isinstance(agent, str | Agent):
            guests.append(None)
            continue
        if not (isinstance(agent, Guest) or callable(agent)):
            raise TypeError(f'an agent is a name such as "neural:nodes=1000" or a function, not {type(agent).__name__}')
        guest = agent if isinstance(agent, Guest) else Guest(_name(agent), agent, None)
        if guest.name.endswith("<lambda>") and out is not None and os.path.exists(os.path.join(out, "run.toml")):
            raise ValueError(
                f"{out} may hold another lambda's games; choose a new `out`, or use a function with a name"
            )
        # Tables tell agents apart by name, and two lambdas have the same one.
        functions = namesakes.setdefault(guest.name, [])
        if guest.function not in functions:
            functions.append(guest.function)
        nth = functions.index(guest.function) + 1
        guests.append(guest if nth == 1 else replace(guest, name=f"{guest.name} {nth}"))
    return [agent if isinstance(agent, str | Agent) else "random" for agent in agents], guests


def match(
    *agents: Player,
    variant: Variant | None = None,
    games: int | None = None,
    seed: int = 0,
    out: Path | None = None,
    **flags: object,
) -> Result:
    """Measures strength, as `tafl match` does: the first agent against the second, or a round robin of more.

    Games come in pairs, with the sides swapped. They are saved in `out`, or else in a new temporary folder.
    Any other flag of the command is a keyword, such as `even_openings=True`, `sprt="0,20"` or `threads=1`.

    >>> result = match("neural:nodes=500", "random", variant="brandubh", games=10)
    >>> result.score, result.wins_as_attackers
    (1.0, 5)
    """
    if len(agents) < 2:
        raise ValueError("a match needs two agents or more; for a list of them, write match(*agents)")
    words, guests = _seat(agents, out)
    return call("match", words, {"variant": variant, "games": games, "seed": seed, "out": out, **flags}, guests)


def selfplay(
    attackers: Player,
    defenders: Player | None = None,
    *,
    variant: Variant | None = None,
    games: int | None = None,
    seed: int = 0,
    out: Path | None = None,
    **flags: object,
) -> Result:
    """Plays games in which the sides never swap, as `tafl selfplay` does. With one agent, it plays itself.

    The run is saved in `out`, or else in a new temporary folder. Any other flag of the command is a keyword.

    >>> result = selfplay("heuristic:depth=1", variant="brandubh", games=10)
    >>> len(read_run(result.out).games)
    10
    """
    (first, second), guests = _seat([attackers, attackers if defenders is None else defenders], out)
    out = tempfile.mkdtemp(prefix="tafl-selfplay-") if out is None else out
    named = {"attackers": first, "defenders": second, "variant": variant, "games": games, "seed": seed, "out": out}
    return call("selfplay", [], {**named, **flags}, guests)
