"""The bots that sit opposite a learning agent."""

import contextlib
import functools
from collections.abc import Callable
from pathlib import Path
from random import Random

from bots_sandbox.uploads import read_path
from tablic.game import Game
from tablic.house import HOUSE_BOTS, careful_bot, greedy_bot, house_program
from tablic.kit import Doubt, Play
from tablic.referee import Terms, build_bot
from tablic.referee.player import Player
from tablic.shuffle import bot_seed

__all__ = ["Decide", "Opponent", "Play"]

Decide = Callable[[], None]
"""Makes the decision that the game waits for. Raises Fault."""
_FUNCTIONS: dict[object, tuple[Play, Doubt | None]] = {
    "greedy": (greedy_bot.play, None),
    "careful": (careful_bot.play, careful_bot.challenge),
}


class Opponent:
    """Holds the seats that the learner doesn't.

    A function, and a house bot that reads no clock, is simply called. The referee runs any other bot.
    """

    def __init__(self, bot: str | Path | Play, terms: Terms, sandboxed: bool) -> None:
        self._bot, self._terms, self._sandboxed = bot, terms, sandboxed
        if callable(bot) or bot == "random" or bot in _FUNCTIONS:
            self._program = None
        elif isinstance(bot, str) and bot in HOUSE_BOTS:
            self._program = house_program(bot)
        elif Path(bot).exists():
            self._program = build_bot(read_path(Path(bot)), sandboxed=sandboxed)
        else:
            raise ValueError(
                f"the opponent {bot} is neither a house bot ({', '.join(HOUSE_BOTS)}) nor a file"
            )

    def sit(self, game: Game, seat: int, processes: contextlib.ExitStack) -> Decide:
        if self._program:
            player = Player(self._program, game, seat, self._terms, sandboxed=self._sandboxed)
            start = functools.cache(processes.enter_context(player).start)

            def decide() -> None:
                start()
                player.decide()

            return decide
        if callable(self._bot):
            return functools.partial(_decide, game, self._bot, None)
        if self._bot in _FUNCTIONS:
            return functools.partial(_decide, game, *_FUNCTIONS[self._bot])
        dice = Random(bot_seed(game.seed, game.deal, seat))  # the house bot would use everyone's `random`
        return functools.partial(
            _decide, game, lambda v: dice.choice(v.options), lambda v: dice.random() < 0.5
        )


def _decide(game: Game, play: Play, challenge: Doubt | None) -> None:
    if game.round.pending:
        game.answer(bool(challenge and challenge(game.view())))
    else:
        game.play(play(game.view()))
