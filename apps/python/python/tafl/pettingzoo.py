"""Tafl as a PettingZoo environment.

>>> from tafl.pettingzoo import env
>>> tafl_env = env(variant="brandubh")
>>> tafl_env.reset(seed=1)
>>> for agent in tafl_env.agent_iter():
...     observation, reward, terminated, truncated, info = tafl_env.last()
...     is_over = terminated or truncated
...     tafl_env.step(None if is_over else tafl_env.action_space(agent).sample(observation["action_mask"]))
>>> tafl_env.agents
[]
"""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from ._commands import Variant
from ._native import DEFAULT_VARIANT, Game, Rules

__all__ = ["env", "raw_env"]


class raw_env(AECEnv):  # type: ignore[misc]
    """One game, between the agents "attackers" and "defenders".

    An observation has the position's planes as "observation", and an "action_mask", which is empty for
    the side that is not to move. A win is worth 1 and a loss -1. An illegal action raises ValueError.
    `game` is the `tafl.Game` being played.
    """

    metadata = {"name": "tafl_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(
        self, variant: Variant = DEFAULT_VARIANT, max_plies: int = 500, render_mode: str | None = None
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f'render_mode={render_mode!r}: give "ansi", "human" or None')
        if not isinstance(max_plies, int) or max_plies < 1:
            raise ValueError(f"max_plies={max_plies!r}: give a whole number above 0")
        self.rules = Rules(variant)
        self.max_plies = max_plies
        self.render_mode = render_mode
        self.game = Game(self.rules)
        self.possible_agents = ["attackers", "defenders"]
        self.action_spaces = {agent: spaces.Discrete(self.rules.action_count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, self.rules.planes_shape, np.uint8),
                action_mask=spaces.Box(0, 1, (self.rules.action_count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The game has no chance in it, so the seed changes nothing."""
        self.game = Game(self.rules)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.game.side_to_move
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        mask = self.game.action_mask().view(np.int8)
        if agent != self.game.side_to_move:
            mask[:] = 0
        return {"observation": self.game.planes(), "action_mask": mask}

    def step(self, action: Any) -> None:
        """Takes an action's number, or a move as text."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.game.play(action)
        self.agent_selection = self.game.side_to_move
        winner = self.game.winner
        if winner is not None:
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: {"reason": self.game.reason} for agent in self.agents}
            if winner != "draw":
                self.rewards = {agent: 1.0 if agent == winner else -1.0 for agent in self.agents}
                self._accumulate_rewards()
        elif self.game.plies >= self.max_plies:
            self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game, end="\n\n")
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""


def env(variant: Variant = DEFAULT_VARIANT, max_plies: int = 500, render_mode: str | None = None) -> AECEnv:
    """A `raw_env` that also checks that it is reset before it is used."""
    return OrderEnforcingWrapper(raw_env(variant, max_plies, render_mode))
