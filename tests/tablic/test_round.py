import pytest

from tablic import (
    BASIC,
    CLASSIC,
    DECK,
    BadRules,
    Challenge,
    Move,
    NotInHand,
    OutOfTurn,
    Round,
    Seating,
    ShortReplay,
    Turn,
    WrongReplayCard,
    card,
    cards,
)
from tablic.rules import RULE_SETS
from tests.reference import reference_cases

PAIRS = Seating(4, teams=True)


def dealt(top, rules=BASIC, seating=None, leader=0):
    """A round whose deck starts with the table and the leader's hand."""
    top = cards(top)
    return Round(rules, [*top, *(each for each in DECK if each not in top)], seating or Seating(), leader)


def move(text):
    played, *take = cards(text)
    return Move(played, tuple(take))


def test_hands_are_dealt_in_blocks_from_the_leader():
    state = Round(BASIC, DECK, Seating(3), leader=2)
    assert state.table == list(DECK[:4])
    assert state.hands == [list(DECK[10:16]), list(DECK[16:22]), list(DECK[4:10])]


def test_with_three_players_the_last_hands_have_four_cards():
    state, sizes = Round(CLASSIC, DECK, Seating(3)), []
    while not state.over:
        sizes.append(len(state.hands[state.seat]))
        state.play(Move(state.hands[state.seat][0]))
    assert (sizes[0], sizes[18], sizes[36], len(sizes)) == (6, 6, 4, 48)


def test_if_nobody_captures_the_dealer_gets_the_table_and_no_sweep():
    state = Round(CLASSIC, DECK, Seating(3), leader=1)
    while not state.over:
        state.play(Move(state.hands[state.seat][0]))
    assert state.points() == [25, 0, 0]


def test_a_deck_must_be_whole():
    with pytest.raises(BadRules, match="52 cards"):
        Round(BASIC, [*DECK[1:], DECK[1]])


def test_a_card_that_is_not_in_the_hand_changes_nothing():
    state = dealt("5C 3S 8D KH 8H")
    before = vars(state.copy())
    with pytest.raises(NotInHand, match="KS is not in the hand"):
        state.play(move("KS KH"))
    assert vars(state) == before


def test_opponents_are_asked_in_turn_and_the_partner_never():
    state, asked = dealt("5C 3S 8D KH 8H", seating=PAIRS, leader=2), []
    state.play(move("8H 8D"))
    while state.pending:
        asked.append(state.seat)
        state.answer(False)
    assert asked == [3, 1]
    assert state.turns == [Turn(2, card("8H"), cards("8D"))]


def test_a_challenged_move_is_played_again_with_the_same_card_and_not_short():
    state = dealt("5C 3S 8D KH 8H 9H")
    state.play(move("8H 8D"))
    with pytest.raises(OutOfTurn):
        state.play(move("9H"))
    state.answer(True)
    with pytest.raises(WrongReplayCard, match="8H"):
        state.play(move("9H"))
    with pytest.raises(ShortReplay):
        state.play(move("8H 8D 5C 3S"))
    state.play(move("8H KH 8D 5C 3S"))
    assert state.turns == [Turn(0, card("8H"), cards("3S 5C 8D KH"), Challenge(1, cards("8D")))]
    assert state.sweeps == [1, 0]


def test_nobody_is_asked_with_challenges_off():
    state = dealt("5C 3S 8D KH 8H", CLASSIC)
    state.play(move("8H"))
    with pytest.raises(OutOfTurn, match="no short move"):
        state.answer(True)


@pytest.mark.parametrize("counts", [True, False])
def test_a_sweep_with_the_last_card_counts_by_the_rule(counts):
    state = Round(BASIC.changed(last_card_sweep=counts), DECK)
    state.stock, state.table, state.hands, state.mover = (), list(cards("8D")), [[], list(cards("8H"))], 1
    state.play(move("8H 8D"))
    assert state.over
    assert state.sweeps == [0, counts]


def test_equal_piles_earn_no_bonus():
    state = Round(BASIC, DECK)
    state.over, state.piles = True, [list(DECK[:26]), list(DECK[26:])]
    assert state.points() == [5, 5]


def test_rounds_score_as_the_reference():
    for case in reference_cases("rounds.jsonl"):
        seating = Seating(case["players"], case["teams"])
        state = Round(RULE_SETS[case["rules"]], cards(case["deck"]), seating, case["leader"])
        for turn in map(Turn.from_json, case["moves"]):
            assert state.seat == turn.seat
            if turn.challenged:
                state.play(Move(turn.card, turn.challenged.take))
                while state.pending:
                    state.answer(state.seat == turn.challenged.by)
            state.play(Move(turn.card, turn.take))
            while state.pending:
                state.answer(False)
        assert state.over
        assert state.points() == case["points"]
