"""A move as a few small actions: the card to play, each card that it takes, then `FINISH`.

Actions 0 to 51 are the cards, by number.
"""

from collections.abc import Sequence

from tablic.capture import FULL, INVALID
from tablic.deck import DECK, Card, in_order
from tablic.errors import IllegalMove
from tablic.moves import Move
from tablic.rl.completion import addable_kinds
from tablic.round import Round
from tablic.rules import Rules
from tablic.view import View

FINISH, ALLOW, CHALLENGE = range(len(DECK), len(DECK) + 3)
ACTIONS = CHALLENGE + 1
_NAMES = (*map(str, DECK), "finish", "allow", "challenge")


class Draft:
    """A decision that is being put together. Every legal action leads on to a legal move."""

    def __init__(
        self, rules: Rules, hand: Sequence[Card], table: Sequence[Card], replay: Card | None, *, asked: bool
    ) -> None:
        self._capture = rules.capture
        self._table = table
        self._is_replay = replay is not None
        self.card: Card | None = None
        self.take: tuple[Card, ...] = ()
        self.legal: list[int] = (
            [ALLOW, CHALLENGE] if asked else [replay.number] if replay else sorted([c.number for c in hand])
        )
        """In ascending order."""

    @classmethod
    def of(cls, view: View) -> "Draft":
        return cls(view.rules, view.hand, view.table, view.replay, asked=view.pending is not None)

    @classmethod
    def at(cls, state: Round) -> "Draft":
        hand, table = state.hands[state.mover], tuple(state.table)
        return cls(state.rules, hand, table, state.replay, asked=state.pending is not None)

    def apply(self, action: int) -> Move | bool | None:
        """Gives the move, or whether to challenge, once the decision is whole."""
        if action not in self.legal:
            name = action_name(action) if action in range(ACTIONS) else f"{action!r:.40}"
            raise IllegalMove(f"the action {name} is not one of {', '.join(map(action_name, self.legal))}")
        if action > FINISH:
            return bool(action == CHALLENGE)
        if self.card is None:
            self.card = DECK[action]
        elif action == FINISH:
            return Move(self.card, in_order(self.take))
        else:
            self.take += (DECK[action],)
        self.legal = self._continuations(self.card)
        return None

    def copy(self) -> "Draft":
        other = object.__new__(Draft)
        other.__dict__.update(self.__dict__)
        return other

    def _continuations(self, card: Card) -> list[int]:
        capture, take = self._capture, self.take
        taker, mask = capture.taker[card], capture.mask
        table, taken = capture.counts(self._table) & taker.usable, capture.counts(take)
        kinds = addable_kinds(taker, table, taken)
        legal = sorted([each.number for each in self._table if kinds & mask[each] and each not in take])
        # A valid take can always be extended until it is not short, so a replay narrows only the finish.
        verdict = taker.verdict(table, taken)
        if verdict == FULL or (verdict != INVALID and not self._is_replay):
            legal.append(FINISH)
        return legal


def actions_of(move: Move) -> list[int]:
    return [move.card.number, *(each.number for each in move.take), FINISH]


def action_name(action: int) -> str:
    return _NAMES[action]
