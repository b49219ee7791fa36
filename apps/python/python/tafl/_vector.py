"""An environment that steps many games in one call."""

from __future__ import annotations

import weakref
from collections import deque
from typing import TYPE_CHECKING, Any, NamedTuple

from ._commands import Variant
from ._native import DEFAULT_VARIANT, Game, Games, Rules

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Step(NamedTuple):
    """Arrays with a row for each game. They are new at each step, so they can be kept."""

    planes: NDArray[np.uint8]
    """The position to move in. See `tafl.planes`."""
    action_mask: NDArray[np.bool_]
    """Its legal actions. See `tafl.action_masks`."""
    side_to_move: NDArray[np.int8]
    """0 for the attackers, 1 for the defenders."""
    reward: NDArray[np.float32]
    """For the side that has just moved: 1 if it has won, -1 if it has lost, and otherwise 0."""
    terminated: NDArray[np.bool_]
    """The rules have ended the game. The position is that of the next game."""
    truncated: NDArray[np.bool_]
    """The game has been cut off at `max_plies`. The position is that of the next game."""


class _Arrays:
    """Arrays of one shape, each in the memory of one that nothing refers to any more.

    The system would fault in fresh memory page by page, which costs more than a step does.
    """

    def __init__(self, games: int, row: NDArray[Any]) -> None:
        self.shape = (games, *row.shape)
        self._dtype = row.dtype
        self._bytes = games * row.nbytes
        self._spare: deque[memoryview] = deque(maxlen=2)

    def flat(self) -> NDArray[Any]:
        import numpy as np

        # NumPy asks the system for huge pages, which a bytearray does not.
        memory = self._spare.pop() if self._spare else np.zeros(self._bytes, np.uint8).data
        array = np.frombuffer(memory, self._dtype)
        # Every view of the array keeps it alive.
        weakref.finalize(array, self._spare.append, memory)
        return array


class VectorEnv:
    """Many games, in each of which the caller moves for both sides. A game that ends starts again at once.

    Each game begins with `opening_plies` random moves.

    >>> env = VectorEnv("tablut", games=1000)
    >>> step = env.reset(seed=1)
    >>> step = env.step(env.sample())
    >>> step.planes.shape, step.action_mask.shape
    ((1000, 7, 9, 9), (1000, 1458))
    """

    def __init__(
        self, variant: Variant = DEFAULT_VARIANT, games: int = 1024, *, max_plies: int = 500, opening_plies: int = 0
    ) -> None:
        self.rules = Rules(variant)
        self._games = Games(self.rules, games, max_plies, opening_plies)
        start = Game(self.rules)
        self._planes = _Arrays(games, start.planes())
        self._masks = _Arrays(games, start.action_mask())

    def _step(self, planes: NDArray[np.uint8], masks: NDArray[np.bool_], *columns: NDArray[Any]) -> Step:
        return Step(planes.reshape(self._planes.shape), masks.reshape(self._masks.shape), *columns)

    def reset(self, seed: int | None = None) -> Step:
        """Starts every game again. The seed fixes the openings and `sample`."""
        import numpy as np

        self._games.reset(seed)
        planes, masks = self._planes.flat(), self._masks.flat()
        sides = self._games.observe(planes, masks)
        count = len(sides)
        rewards = np.zeros(count, np.float32)
        return self._step(planes, masks, sides, rewards, np.zeros(count, bool), np.zeros(count, bool))

    def step(self, actions: ArrayLike) -> Step:
        """Plays an action in each game. If any is illegal, it raises ValueError and plays none."""
        import numpy as np

        numbers = np.asarray(actions)
        if numbers.ndim != 1 or numbers.dtype.kind not in "iu":
            raise ValueError(f"give one whole number for each game, not {numbers.dtype} of shape {numbers.shape}")
        planes, masks = self._planes.flat(), self._masks.flat()
        return self._step(planes, masks, *self._games.step(numbers.astype(np.int64), planes, masks))

    def sample(self) -> NDArray[np.int64]:
        """A random legal action for each game."""
        return self._games.sample()

    def game(self, index: int) -> Game:
        """A copy of one of the games."""
        return self._games.game(index)
