"""What one seat can see, and what follows from it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from tablic.deck import DECK, Card, as_text, card_number
from tablic.light_typing import TYPE_CHECKING
from tablic.moves import Move
from tablic.options import Options, options, replay_options
from tablic.round import Round
from tablic.rules import Rules
from tablic.seating import Seating
from tablic.turn import Turn

if TYPE_CHECKING:
    from random import Random

MAX_VALUES = 200
"""In one answer."""


class View:
    """What one seat can see. It holds no hidden card, and no reference to anything that does."""

    def __init__(
        self,
        *,
        rules: Rules,
        seating: Seating,
        seat: int,
        hand: Sequence[Card],
        table: Sequence[Card],
        captured: Sequence[Sequence[Card]],
        sweeps: Sequence[int],
        scores: Sequence[int],
        stock: int,
        hand_sizes: Sequence[int],
        last_capture: int | None,
        turns: Sequence[Turn],
        round_number: int,
        leader: int,
        target: int,
        mover: int,
        pending: Move | None = None,
        replay: Card | None = None,
        move_ms: int | None = None,
        bank_ms: int | None = None,
        parameters: Mapping[str, float] | None = None,
    ) -> None:
        self.rules = rules
        self.seating = seating
        self.seat = seat
        self.side = seating.side(seat)
        self.hand = tuple(hand)
        self.table = tuple(table)
        self.captured = tuple(map(tuple, captured))
        """Each side's pile in this round."""
        self.sweeps = tuple(sweeps)
        self.scores = tuple(scores)
        """By side, over finished rounds."""
        self.stock = stock
        self.hand_sizes = tuple(hand_sizes)
        self.last_capture = last_capture
        self.turns = tuple(turns)
        """The moves of this round so far."""
        self.round_number = round_number
        self.leader = leader
        self.target = target
        self.mover = mover
        """The seat whose move it is. When you are asked to challenge, that is an opponent."""
        self.pending = pending
        """The short move that may be challenged. The table is as it stood before that move."""
        self.replay = replay
        """The card that the mover must play again after a challenge."""
        self.move_ms = move_ms
        """Computing time for each decision, under a referee."""
        self.bank_ms = bank_ms
        """Spare computing time, under a referee."""
        self.parameters = parameters or {}
        """Numbers by name, from bot.toml or `--param`."""
        self.explained_moves: list[tuple[Move, float]] = []
        """What `explain` was told."""

    def __repr__(self) -> str:
        asked = f"; may challenge: {self.pending}" if self.pending else ""
        again = f"; {self.replay} must be played again" if self.replay else ""
        hand, table = as_text(self.hand) or "empty", as_text(self.table) or "empty"
        return (
            f"<View of seat {self.seat} in round {self.round_number + 1}: hand {hand}; table {table}; "
            f"stock {self.stock}; scores {list(self.scores)}{asked}{again}>"
        )

    def _repr_html_(self) -> str:
        from tablic.viewer.drawings import draw_view  # only a notebook pays for it

        return draw_view(self)

    def explain(self, move: Move, value: float) -> None:
        """Says what the bot thinks a move is worth; higher is better. Its owner sees that on the cards."""
        if len(self.explained_moves) < MAX_VALUES:
            self.explained_moves.append((move, value))

    @classmethod
    def of(
        cls,
        state: Round,
        seat: int | None = None,
        *,
        round_number: int = 0,
        scores: Sequence[int] = (),
        target: int = 1,
    ) -> "View":
        seat = state.seat if seat is None else seat
        return cls(
            rules=state.rules,
            seating=state.seating,
            seat=seat,
            hand=state.hands[seat],
            table=state.table,
            captured=state.piles,
            sweeps=state.sweeps,
            scores=scores or [0] * state.seating.sides,
            stock=len(state.stock),
            hand_sizes=[len(hand) for hand in state.hands],
            last_capture=state.last_capture,
            turns=state.turns,
            round_number=round_number,
            leader=state.leader,
            target=target,
            mover=state.mover,
            pending=state.pending,
            replay=state.replay,
        )

    @property
    def options(self) -> list[Move]:
        """This seat's legal moves, or on a crowded table some of them."""
        return self._options.moves

    @property
    def more_options(self) -> bool:
        return self._options.more

    @cached_property
    def _options(self) -> Options:
        if self.replay and self.mover == self.seat:
            return replay_options(self.rules, self.replay, self.table)
        return options(self.rules, self.hand, self.table)

    @cached_property
    def unseen(self) -> tuple[Card, ...]:
        """The cards in the other hands and the stock, as far as this seat has not been shown them."""
        seen = {*self.hand, *self.table, self._shown()}.union(*self.captured)
        return tuple([card for card in DECK if card not in seen])

    def sample(self, random: "Random") -> Round:
        """Returns a full state that looks the same from this seat, with the unseen cards dealt at random."""
        unseen = list(self.unseen)
        random.shuffle(unseen)
        state = Round(self.rules, DECK, self.seating, self.leader)
        shown = self._shown()
        for seat, size in enumerate(self.hand_sizes):
            known = self.hand if seat == self.seat else (shown,) if shown and seat == self.mover else ()
            dealt = [unseen.pop() for _ in range(size - len(known))]
            state.hands[seat] = sorted((*known, *dealt), key=card_number)
        state.stock, state.table, state.turns = tuple(unseen), list(self.table), list(self.turns)
        state.piles, state.sweeps = [list(pile) for pile in self.captured], list(self.sweeps)
        state.last_capture, state.mover, state.over = self.last_capture, self.mover, not any(self.hand_sizes)
        state.pending, state.replay = self.pending, self.replay
        if self.pending:
            asked = self.seating.opponents(self.mover)
            state.to_ask = tuple(asked[asked.index(self.seat) if self.seat in asked else 0 :])
        return state

    def _shown(self) -> Card | None:
        return self.pending.card if self.pending else self.replay
