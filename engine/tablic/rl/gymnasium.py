"""A whole game against a bot, as the Gymnasium environment `Tablic-v0`. Importing this registers it."""

import contextlib
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from tablic.game import DEFAULT_TARGET
from tablic.referee import Fault, Terms
from tablic.rl.actions import ACTIONS
from tablic.rl.episode import Episodes
from tablic.rl.observation import action_mask, observation_size, observe
from tablic.rl.opponents import Decide, Opponent, Play
from tablic.rules import Rules
from tablic.view import View

Observation = NDArray[np.float32]


class TablicEnv(gymnasium.Env[Observation, int]):
    """Tablić for Gymnasium.

    `opponent` holds every other seat, a partner's included. Without `seat`, each game picks one at random.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}

    def __init__(
        self,
        *,
        opponent: str | Path | Play = "greedy",
        rules: Rules | str = "basic",
        players: int = 2,
        teams: bool = False,
        target: int = DEFAULT_TARGET,
        reward: str = "outcome",
        seat: int | None = None,
        move_ms: int = Terms.move_ms,
        sandbox: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self._episodes = episodes = Episodes(rules, players, teams, target, reward)
        if seat is not None and seat not in range(players):
            raise ValueError(f"seat must be from 0 to {players - 1}, not {seat!r}")
        self._opponent = Opponent(opponent, Terms(episodes.rules, episodes.seating, target, move_ms), sandbox)
        self._fixed_seat = seat
        self._processes = contextlib.ExitStack()
        self._others: dict[int, Decide] = {}
        self.seat = seat or 0
        self.render_mode = render_mode
        self.action_space = spaces.Discrete(ACTIONS)  # type: ignore[assignment]
        self.observation_space = spaces.Box(0, 1, (observation_size(episodes.seating),), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.close()
        episodes, players = self._episodes, self._episodes.seating.players
        episodes.start(seed)
        self.seat = int(self.np_random.integers(players)) if self._fixed_seat is None else self._fixed_seat
        self._others = {
            seat: self._opponent.sit(episodes.game, seat, self._processes)
            for seat in range(players)
            if seat != self.seat
        }
        self._let_others_play()
        return self._seen()

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episodes, reward = self._episodes, 0.0
        # An opponent's fault may have ended the game before the agent's first action.
        if episodes.places or episodes.act(action):
            self._let_others_play()
            reward = episodes.collect_rewards()[episodes.seating.side(self.seat)]
        observation, info = self._seen()
        return observation, reward, episodes.places is not None, False, info

    def action_masks(self) -> NDArray[np.int8]:
        return action_mask(self._episodes.draft.legal)

    def view(self) -> View:
        """Returns the same position as a bot sees it, for features of your own."""
        return self._episodes.game.view(self.seat)

    def render(self) -> Any:
        return self._episodes.text() if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._processes.close()

    def _let_others_play(self) -> None:
        episodes = self._episodes
        while episodes.places is None and (seat := episodes.game.round.seat) != self.seat:
            try:
                self._others[seat]()
                episodes.moved_on()
            except Fault as fault:
                episodes.forfeit(seat, f"seat {seat} {fault.message}")

    def _seen(self) -> tuple[Observation, dict[str, Any]]:
        episodes = self._episodes
        info = {"action_mask": self.action_masks()} | (episodes.result() if episodes.places else {})
        return observe(self.view(), episodes.draft), info


gymnasium.register("Tablic-v0", f"{__name__}:TablicEnv")
