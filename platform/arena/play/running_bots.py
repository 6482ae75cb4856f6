"""One game's bots, on a thread of their own, so that a slow one holds up no other game."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from arena.bots.store import load_program
from arena.play.models import HumanGame, NextTurn
from arena.translation.coded_messages import to_json
from tablic.referee import Fault, Report, explain_fault
from tablic.referee.decisions import Decision
from tablic.referee.guest import Guest


class Outcome(NamedTuple):
    step: int
    """The number of decisions made before this one."""
    decision: Decision | None = None
    following: NextTurn | None = None
    fault: dict[str, object] | None = None


class RunningBots:
    """Runs one game's bots. Its thread never touches the database, and so needs no connection."""

    def __init__(self, human_game: HumanGame, *, sandboxed: bool) -> None:
        self._human_game, self._terms, self._sandboxed = human_game, human_game.terms, sandboxed
        self._programs = {seat: version.built for seat, version in human_game.bots.items()}
        self._house = {seat for seat, version in human_game.bots.items() if version.bot.owner_id is None}
        self._guests: dict[int, Guest] = {}
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=str(human_game))

    def advance(self, decisions: Sequence[Decision]) -> Future[Outcome]:
        """Brings the bots up to date, and has one decide if it is its turn."""
        return self._thread.submit(self._advance, decisions)

    def close(self) -> Future[None]:
        closed = self._thread.submit(self._close)
        self._thread.shutdown(wait=False)
        return closed

    def _advance(self, decisions: Sequence[Decision]) -> Outcome:
        try:
            if not self._guests:
                self._seat_the_bots(decisions)
            for guest in self._guests.values():
                guest.follow(decisions)
                if not guest.game.over and self._guests.get(guest.game.round.seat) is guest:
                    return Outcome(len(decisions), guest.decide(), self._human_game.next_turn(guest.game))
            return Outcome(len(decisions))
        except Fault as fault:
            logs = [self._guests[fault.seat].log()] * self._terms.seating.players
            explained = explain_fault(Report({}, logs, fault, []))
            stored = fault.to_json() | {"explained": explained, "explained_message": to_json(explained)}
            return Outcome(len(decisions), fault=stored)

    def _seat_the_bots(self, decisions: Sequence[Decision]) -> None:
        for seat, stored in self._programs.items():
            assert stored is not None
            cards = self._human_game.seed, self._human_game.deal
            guest = Guest(load_program(stored), seat, self._terms, *cards, sandboxed=self._sandboxed)
            self._guests[seat] = guest
            guest.join(decisions, remembers=seat not in self._house)  # `recent` tells a house bot all

    def _close(self) -> None:
        for guest in self._guests.values():
            guest.close()
