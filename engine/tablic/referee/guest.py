"""A bot in a game that is kept elsewhere, as a list of decisions, and that may outlive the bot's process."""

import contextlib
import threading
from collections.abc import Sequence

from bots_sandbox import Program
from tablic.game import Game
from tablic.referee.decisions import Decision, make
from tablic.referee.fault import Fault
from tablic.referee.player import Player
from tablic.referee.terms import Terms

# A fork in one thread would hold open the executable that another is writing, and Linux then won't run it.
_STARTING = threading.Lock()


class Guest:
    """Raises Fault, or SandboxError. Use it from one thread: its process ends when that thread does."""

    def __init__(
        self, program: Program, seat: int, terms: Terms, seed: str, deal: int = 0, *, sandboxed: bool
    ) -> None:
        self._program, self._seat, self._terms, self._seed = program, seat, terms, seed
        self._deal, self._sandboxed = deal, sandboxed
        self._player: Player | None = None
        self._made = 0
        self.game = self._new_game()

    def join(self, decisions: Sequence[Decision], *, remembers: bool = True) -> None:
        """Starts the bot in a game that may be under way.

        A bot that remembers is first sent all its earlier requests, which rebuilds its state. If it now
        answers otherwise, it starts over, with the move that was made as each request's only option. If that
        fails too, it learns of the past from `recent` alone.
        """
        for only_option in (False, True) if remembers else ():
            player = self._start()
            with contextlib.suppress(Fault):
                if self._rehearse(player, decisions, only_option):
                    return
        self._start()
        self.follow(decisions)

    def follow(self, decisions: Sequence[Decision]) -> None:
        """Takes all of the game's decisions, and makes those that are new."""
        for decision in decisions[self._made :]:
            make(self.game, decision)
        self._made = len(decisions)

    def decide(self) -> Decision:
        assert self._player is not None
        decision = self._player.decide()
        self._made += 1
        return decision

    def log(self) -> str:
        return self._player.process.log() if self._player else ""

    def close(self) -> None:
        if self._player:
            self._player.process.close()

    def _new_game(self) -> Game:
        return Game(self._terms.rules, self._seed, self._terms.seating, self._terms.target, self._deal)

    def _start(self) -> Player:
        self.close()
        self.game, self._made = self._new_game(), 0
        with _STARTING:
            self._player = Player(
                self._program, self.game, self._seat, self._terms, sandboxed=self._sandboxed
            )
        self._player.start()
        return self._player

    def _rehearse(self, player: Player, decisions: Sequence[Decision], only_option: bool) -> bool:
        for decision in decisions:
            is_own = self.game.round.seat == self._seat
            if is_own and not player.rehearse(decision, only_option=only_option) and not only_option:
                return False
            make(self.game, decision)
        self._made = len(decisions)
        return True
