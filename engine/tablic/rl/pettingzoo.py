"""A whole game as a PettingZoo AEC environment: `env()`."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

from tablic.game import DEFAULT_TARGET
from tablic.rl.actions import ACTIONS
from tablic.rl.episode import Episodes
from tablic.rl.observation import action_mask, observation_size, observe
from tablic.rules import Rules
from tablic.view import View

Observation = dict[str, Any]


class TablicEnv(AECEnv):  # type: ignore[misc]
    """Tablić for PettingZoo.

    An agent acts several times in a row, until its move is finished. Partners get the same reward.
    """

    metadata = {"name": "tablic_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}

    def __init__(
        self,
        *,
        rules: Rules | str = "basic",
        players: int = 2,
        teams: bool = False,
        target: int = DEFAULT_TARGET,
        reward: str = "outcome",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f"render_mode must be ansi, human or None, not {render_mode!r}")
        self.render_mode = render_mode
        self._episodes = Episodes(rules, players, teams, target, reward)
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        size = observation_size(self._episodes.seating)
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.start(seed)
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self._episodes.game.round.seat]

    def view(self, agent: str) -> View:
        """Returns the same position as a bot sees it, for features of your own."""
        return self._episodes.game.view(self._seats[agent])

    def observe(self, agent: str) -> Observation:
        episodes = self._episodes
        acts = agent == self.agent_selection and episodes.places is None
        return {
            "observation": observe(self.view(agent), episodes.draft),
            "action_mask": action_mask(episodes.draft.legal if acts else []),
        }

    def step(self, action: int | None) -> None:
        episodes, agent = self._episodes, self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} is still playing, so its action can't be None")
        decided = episodes.act(action)
        self._cumulative_rewards[agent] = 0
        self._clear_rewards()
        if decided:
            by_side = episodes.collect_rewards()
            self.rewards = {each: by_side[episodes.seating.side(seat)] for each, seat in self._seats.items()}
            self._accumulate_rewards()
            self.agent_selection = self.possible_agents[episodes.game.round.seat]
        if episodes.places:
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {each: episodes.result() for each in self.agents}
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self._episodes.text(), end="\n\n")
        return self._episodes.text() if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Does nothing, since nothing is held open."""


def env(**options: Any) -> AECEnv:
    """Makes an environment, with the options of `TablicEnv`."""
    return OrderEnforcingWrapper(TablicEnv(**options))


raw_env = TablicEnv
