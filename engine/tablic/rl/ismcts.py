"""OpenSpiel's information-set MCTS, on the referee's clock. `tablic.ismcts_program` makes it a bot."""

import json
import time
from random import Random

import numpy as np
from open_spiel.python.algorithms import ismcts, mcts

from tablic.moves import best_move
from tablic.rl.actions import Draft
from tablic.rl.episode import leads, settle
from tablic.rl.openspiel import TablicGame, TablicState
from tablic.rl.policy import run_actions
from tablic.view import View

_EXPLORATION = 8
"""In points, like the returns: about their spread."""
_SHARE_OF_TIME_LEFT = 0.7


class Playouts(mcts.RandomRolloutEvaluator):  # type: ignore[misc]
    """Plays random cards, each with its best take, on the engine itself.

    OpenSpiel's own playouts go through its C++ and back for each action, which leaves ten to a move.
    """

    def __init__(self, random: Random) -> None:
        super().__init__()
        self._random = random

    def evaluate(self, state: TablicState) -> list[float]:
        assert state.position
        played, draft, choice = state.position.round.copy(), state.position.draft.copy(), self._random.choice
        if draft.card or played.pending or played.replay:
            while (decision := draft.apply(draft.legal[0] if draft.card else choice(draft.legal))) is None:
                pass
            settle(played, decision)
        while not played.over:
            if played.pending:
                played.answer(False)
            else:
                card = played.replay or choice(played.hands[played.mover])
                played.play(best_move(played.rules, (card,), played.table))
        by_side = leads(played.points())
        return [by_side[played.seating.side(seat)] for seat in range(played.seating.players)]


class TimedSearch:
    """Shares a move's time among its actions. What one move leaves or overdraws goes to the next."""

    def __init__(self) -> None:
        self._game: TablicGame | None = None
        self._random = Random(0)
        self._dice = np.random.RandomState(0)
        self._seconds_left = 0.0
        self._seconds_a_simulation = 0.001

    def choose(self, view: View, draft: Draft) -> int:
        if draft.card is None:
            seconds = (view.move_ms or 0) / 1000
            # What is carried over comes out of the referee's bank, which must last.
            self._seconds_left = min(self._seconds_left, seconds, (view.bank_ms or 0) / 20_000) + seconds
        if len(draft.legal) == 1:
            return draft.legal[0]
        started, seconds = (
            time.process_time(),
            self._seconds_left * (1 if view.pending else _SHARE_OF_TIME_LEFT),
        )
        simulations = max(2, int(seconds / self._seconds_a_simulation))
        action = self._search(view, draft, simulations)
        spent = time.process_time() - started
        self._seconds_left -= spent
        self._seconds_a_simulation = (self._seconds_a_simulation + spent / simulations) / 2
        return action

    def _search(self, view: View, draft: Draft, simulations: int) -> int:
        seating = view.seating
        game = self._game = self._game or TablicGame(
            {"players": seating.players, "teams": seating.teams, "rules": json.dumps(view.rules.to_json())}
        )
        bot = ismcts.ISMCTSBot(
            game, Playouts(self._random), _EXPLORATION, simulations, random_state=self._dice
        )
        bot.set_resampler(lambda state, player: game.state_from_view(view, self._random, draft))
        return int(bot.step(game.state_from_view(view, self._random, draft)))


def main() -> None:
    run_actions(TimedSearch().choose)
