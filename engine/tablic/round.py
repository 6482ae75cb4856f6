"""One deck played out: 48 moves, with their challenges."""

from collections.abc import Sequence

from tablic.deck import DECK, Card, as_text, card_number, in_order
from tablic.errors import BadRules, NotInHand, OutOfTurn, ShortReplay, WrongReplayCard
from tablic.messages import message
from tablic.moves import Move, is_short
from tablic.options import Options, options, replay_options
from tablic.rules import Rules
from tablic.seating import TWO_PLAYERS, Seating
from tablic.turn import Challenge, Turn

HAND_SIZE = 6
FIRST_TABLE = 4
_WHOLE_DECK = frozenset(DECK)
_new_tuple = tuple.__new__  # twice as fast as calling a NamedTuple


class Round:
    """The full state, hidden cards included. A move that raises IllegalMove changes nothing."""

    def __init__(
        self, rules: Rules, deck: Sequence[Card], seating: Seating = TWO_PLAYERS, leader: int = 0
    ) -> None:
        if len(deck) != len(DECK) or set(deck) != _WHOLE_DECK:
            raise BadRules(message("wrong_deck"))
        self.rules = rules
        self.seating = seating
        self.leader = leader
        self.table = list(deck[:FIRST_TABLE])
        self.stock = tuple(deck[FIRST_TABLE:])
        self.hands: list[list[Card]] = [[] for _ in range(seating.players)]
        self.piles: list[list[Card]] = [[] for _ in range(seating.sides)]
        self.sweeps = [0] * seating.sides
        self.last_capture: int | None = None
        self.turns: list[Turn] = []
        self.mover = leader
        self.pending: Move | None = None
        """A short move that waits for the opponents' answers. Its card is still in the hand."""
        self.to_ask: tuple[int, ...] = ()
        self.replay: Card | None = None
        """The card that must be played again after a challenge."""
        self.over = False
        self._challenge: Challenge | None = None
        self._deal()

    def __repr__(self) -> str:
        hands = " | ".join(as_text(hand) or "empty" for hand in self.hands)
        state = "over" if self.over else f"seat {self.seat} decides"
        table = as_text(self.table) or "empty"
        return f"<Round: hands {hands}; table {table}; stock {len(self.stock)}; {state}>"

    def _repr_html_(self) -> str:
        from tablic.viewer.drawings import draw_round  # only a notebook pays for it

        return draw_round(self)

    @property
    def seat(self) -> int:
        """Who decides next: the mover, or an opponent who may challenge."""
        return self.to_ask[0] if self.pending else self.mover

    def options(self) -> Options:
        if self.replay:
            return replay_options(self.rules, self.replay, self.table)
        return options(self.rules, self.hands[self.mover], self.table)

    def play(self, move: Move) -> None:
        """Makes the move, unless it is short and may be challenged: then it becomes `pending`."""
        card, take = move
        if self.pending or self.replay or card not in self.hands[self.mover]:
            self._check_card(card)
        rules = self.rules
        if (take or rules.challenges) and is_short(rules, move, self.table) and rules.challenges:
            self._offer_challenge(move)
        else:
            self._settle(card, take)

    def answer(self, challenge: bool) -> None:
        """Takes the answer of `seat` about the pending move."""
        move = self.pending
        if move is None:
            raise OutOfTurn(message("nothing_to_challenge"))
        asked, self.to_ask = self.to_ask[0], self.to_ask[1:]
        if challenge:
            self.pending, self.to_ask = None, ()
            self.replay, self._challenge = move.card, Challenge(asked, move.take)
        elif not self.to_ask:
            self.pending = None
            self._settle(*move)

    def points(self) -> list[int]:
        """Returns each side's points. The bonus for most cards is included once the round is over."""
        rules = self.rules
        points = [
            rules.points_of(pile) + rules.sweep * n for pile, n in zip(self.piles, self.sweeps, strict=True)
        ]
        sizes = [len(pile) for pile in self.piles]
        if self.over and sizes.count(max(sizes)) == 1:
            points[sizes.index(max(sizes))] += rules.most_cards
        return points

    def copy(self) -> "Round":
        other = object.__new__(Round)
        other.__dict__.update(self.__dict__)
        other.hands = [hand[:] for hand in self.hands]
        other.piles = [pile[:] for pile in self.piles]
        other.table, other.sweeps, other.turns = self.table[:], self.sweeps[:], self.turns[:]
        return other

    def _check_card(self, card: Card) -> None:
        if self.pending or self.over:
            raise OutOfTurn(message("round_over") if self.over else message("challenge_open", seat=self.seat))
        if card not in self.hands[self.mover]:
            raise NotInHand(message("not_in_hand", card=card, hand=as_text(self.hands[self.mover])))
        if card != self.replay:
            raise WrongReplayCard(message("wrong_replay_card", card=self.replay))

    def _offer_challenge(self, move: Move) -> None:
        if self.replay:
            raise ShortReplay(message("short_replay", card=move.card))
        self.pending = Move(move.card, in_order(move.take))
        self.to_ask = tuple(self.seating.opponents(self.mover))

    def _settle(self, card: Card, take: tuple[Card, ...]) -> None:
        seat, table, hands = self.mover, self.table, self.hands
        hands[seat].remove(card)
        self.mover = (seat + 1) % len(hands)
        out_of_cards = not hands[self.mover]
        if take:
            take = tuple(sorted(take, key=card_number) if len(take) > 1 else take)
            side = self.last_capture = seat % len(self.piles)
            pile = self.piles[side]
            pile.append(card)
            pile += take
            for each in take:
                table.remove(each)
            if not table and (self.stock or not out_of_cards or self.rules.last_card_sweep):
                self.sweeps[side] += 1
        else:
            table.append(card)
        self.turns.append(_new_tuple(Turn, (seat, card, take or (), self._challenge)))
        self.replay = self._challenge = None
        if out_of_cards:
            if self.stock:
                self._deal()
            else:
                self._finish()

    def _deal(self) -> None:
        players = len(self.hands)
        size = min(HAND_SIZE, len(self.stock) // players)
        for step in range(players):
            block = self.stock[step * size : (step + 1) * size]
            self.hands[(self.leader + step) % players] = sorted(block, key=card_number)
        self.stock = self.stock[players * size :]

    def _finish(self) -> None:
        dealer = (self.leader - 1) % self.seating.players
        self.piles[self.seating.side(dealer) if self.last_capture is None else self.last_capture] += (
            self.table
        )
        self.table = []
        self.over = True
