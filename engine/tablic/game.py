"""Rounds played until a side reaches the target."""

from collections.abc import Sequence

from tablic.errors import BadRules
from tablic.messages import message
from tablic.moves import Move
from tablic.round import Round
from tablic.rules import Rules
from tablic.seating import TWO_PLAYERS, Seating
from tablic.shuffle import shuffled_deck
from tablic.view import View

DEFAULT_TARGET = 21
MAX_TARGET = 1001
MAX_EXTRA_ROUNDS = 5


class Game:
    def __init__(
        self,
        rules: Rules,
        seed: str,
        seating: Seating = TWO_PLAYERS,
        target: int = DEFAULT_TARGET,
        deal: int = 0,
    ) -> None:
        check_target(target)
        self.rules = rules
        self.seed = seed
        self.seating = seating
        self.target = target
        self.deal = deal
        self.scores = [0] * seating.sides
        """By side, over finished rounds."""
        self.rounds: list[Round] = []
        self.over = False
        self._extra_rounds = 0
        self.round = self._new_round()

    def __repr__(self) -> str:
        state = "over" if self.over else f"round {len(self.rounds)}, seat {self.round.seat} decides"
        return f"<Game to {self.target} by the {self.rules.name} rules: scores {self.scores}; {state}>"

    def _repr_html_(self) -> str:
        from tablic.viewer.drawings import draw_game  # only a notebook pays for it

        return draw_game(self)

    def play(self, move: Move) -> None:
        self.round.play(move)
        if self.round.over:
            self._end_round()

    def answer(self, challenge: bool) -> None:
        self.round.answer(challenge)
        if self.round.over:
            self._end_round()

    def view(self, seat: int | None = None) -> View:
        """Returns what a seat can see; by default the seat that decides next."""
        return View.of(
            self.round, seat, round_number=len(self.rounds) - 1, scores=self.scores, target=self.target
        )

    def places(self) -> list[int]:
        return places_by_score(self.scores)

    def copy(self) -> "Game":
        other = object.__new__(Game)
        other.__dict__.update(self.__dict__)
        other.round = self.round.copy()
        other.rounds = [*self.rounds[:-1], other.round]
        return other

    def _new_round(self) -> Round:
        number = len(self.rounds)
        deck = shuffled_deck(self.seed, self.deal, number)
        self.rounds.append(Round(self.rules, deck, self.seating, number % self.seating.players))
        return self.rounds[-1]

    def _end_round(self) -> None:
        self.scores = [score + points for score, points in zip(self.scores, self.round.points(), strict=True)]
        top = max(self.scores)
        if top >= self.target:
            self.over = self.scores.count(top) == 1 or self._extra_rounds == MAX_EXTRA_ROUNDS
            self._extra_rounds += 1
        if not self.over:
            self.round = self._new_round()


def check_target(target: object) -> None:
    if type(target) is not int or not 1 <= target <= MAX_TARGET:
        raise BadRules(message("wrong_target", most=MAX_TARGET, given=f"{target!r:.40}"))


def places_by_score(scores: Sequence[int]) -> list[int]:
    return [1 + sum(1 for other in scores if other > score) for score in scores]


def places_after_fault(seating: Seating, seat: int) -> list[int]:
    return [seating.sides if side == seating.side(seat) else 1 for side in range(seating.sides)]


def winner(places: Sequence[int]) -> int | None:
    return places.index(1) if places.count(1) == 1 else None
