"""A game played action by action, with its rewards: what the environments share."""

import secrets
from collections.abc import Sequence

from tablic.deck import DECK, as_text
from tablic.errors import IllegalMove
from tablic.game import Game, check_target, places_after_fault
from tablic.moves import Move
from tablic.rl.actions import ACTIONS, Draft
from tablic.round import Round
from tablic.rules import Rules
from tablic.rules.file import load_rules
from tablic.seating import Seating

REWARDS = ("outcome", "points")


class Episodes:
    """Deals one game after another. A seed gives the deals of `tablic match --seed`, one after another."""

    def __init__(self, rules: Rules | str, players: int, teams: bool, target: int, reward: str) -> None:
        if reward not in REWARDS:
            raise ValueError(f"reward must be {' or '.join(REWARDS)}, not {reward!r}")
        check_target(target)
        self.rules = rules if isinstance(rules, Rules) else load_rules(rules)
        self.seating = Seating(players, teams)
        self.target = target
        self._by_points = reward == "points"
        self._seed, self._deal = secrets.token_hex(8), -1

    def start(self, seed: int | None) -> None:
        self._seed, self._deal = (self._seed, self._deal + 1) if seed is None else (str(seed), 0)
        self.game = Game(self.rules, self._seed, self.seating, self.target, self._deal)
        self.draft = Draft.at(self.game.round)
        self.fault: str | None = None
        self.places: list[int] | None = None
        """By side, once the game is over."""
        self._paid = [0.0] * self.seating.sides
        self._penalties = [0] * self.seating.sides

    def act(self, action: int) -> bool:
        """Tells whether that ended a decision. As on a site, an illegal action loses the game."""
        if action not in range(ACTIONS):
            raise ValueError(f"an action is a whole number from 0 to {ACTIONS - 1}, not {action!r}")
        try:
            decision = self.draft.apply(int(action))
        except IllegalMove as error:
            self.forfeit(self.game.round.seat, str(error))
            return True
        if decision is not None:
            settle(self.game, decision)
            self.moved_on()
        return decision is not None

    def moved_on(self) -> None:
        """Starts on the next decision. Call it after one was made in `game`."""
        self.draft = Draft.at(self.game.round)
        if self.game.over:
            self.places = self.game.places()

    def forfeit(self, seat: int, why: str) -> None:
        self.fault, self.places = why, places_after_fault(self.seating, seat)
        self._penalties[self.seating.side(seat)] = self.rules.points_of(DECK) + self.rules.most_cards

    def collect_rewards(self) -> list[float]:
        """Returns what each side has earned since the last call."""
        earned = self._leads() if self._by_points else self._outcomes()
        rewards = [now - before for now, before in zip(earned, self._paid, strict=True)]
        self._paid = earned
        return rewards

    def result(self) -> dict[str, object]:
        result: dict[str, object] = {"scores": tuple(self.game.scores), "places": tuple(self.places or ())}
        return result | ({"fault": self.fault} if self.fault else {})

    def text(self) -> str:
        return f"{describe(self.game.round, self.draft)}\nscores: {self.game.scores}"

    def _leads(self) -> list[float]:
        game = self.game
        running = [0] * self.seating.sides if game.over else game.round.points()
        return leads([a + b - c for a, b, c in zip(game.scores, running, self._penalties, strict=True)])

    def _outcomes(self) -> list[float]:
        if self.places is None:
            return self._paid
        places = self.places
        return [
            sum(1 if other > own else -1 for other in places if other != own) / (len(places) - 1)
            for own in places
        ]


def settle(game: Game | Round, decision: Move | bool) -> None:
    if isinstance(decision, Move):
        game.play(decision)
    else:
        game.answer(decision)


def leads(points: Sequence[int]) -> list[float]:
    """Returns each side's points, less the mean of the others'."""
    total, others = sum(points), len(points) - 1
    return [own - (total - own) / others for own in points]


def describe(state: Round, draft: Draft) -> str:
    """Describes the position, with the hidden cards."""
    lines = [f"table: {as_text(state.table)}"]
    lines += [f"seat {seat}: {as_text(hand)}" for seat, hand in enumerate(state.hands)]
    lines += [f"pile {side}: {as_text(pile)}" for side, pile in enumerate(state.piles)]
    lines.append(f"stock: {len(state.stock)}, sweeps: {state.sweeps}")
    if state.pending:
        lines.append(f"seat {state.seat} may challenge: {state.pending}")
    elif not state.over:
        begun = f": {as_text((draft.card, *draft.take))}" if draft.card else ""
        lines.append(f"seat {state.seat} to play{' again' if state.replay else ''}{begun}")
    return "\n".join(lines)
