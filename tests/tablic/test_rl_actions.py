from random import Random

import pytest

from tablic import BASIC, CLASSIC, DECK, Game, IllegalMove, Move, Seating, card, cards, in_order, legal_moves
from tablic.moves import is_short
from tablic.rl import ALLOW, CHALLENGE, FINISH, Draft, actions_of, observation_size, observe
from tablic.rl.episode import settle

RULE_SETS = [
    BASIC,
    CLASSIC,
    BASIC.changed(faces="rank"),
    BASIC.changed(values=BASIC.to_json()["values"] | {"A": [0, 5], "K": [3]}),
]


def reachable(draft, seen):
    assert draft.legal, "a dead end"
    for action in draft.legal:
        following = draft.copy()
        if move := following.apply(action):
            yield move
        elif (key := (following.card, in_order(following.take))) not in seen:
            seen.add(key)
            yield from reachable(following, seen)


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.slow
def test_the_actions_reach_every_legal_move_and_nothing_else(rules):
    dice = Random(1)
    for _ in range(80):
        deck = dice.sample(DECK, 3 + dice.randrange(11))
        hand, table = deck[:3], deck[3:]
        found = list(reachable(Draft(rules, hand, table, None, asked=False), set()))
        assert sorted(found) == sorted(legal_moves(rules, hand, table))
        again = list(reachable(Draft(rules, hand, table, hand[0], asked=False), set()))
        assert sorted(again) == sorted(legal_moves(rules, hand[:1], table, short=False))


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_crowded_table_has_no_dead_end(rules):
    dice = Random(2)
    for size in (25, 35, 45, 51):
        played, *table = dice.sample(DECK, 1 + size)
        draft, move = Draft(rules, [played], table, played, asked=False), None
        while move is None:
            move = draft.apply(dice.choice(draft.legal))
        assert not is_short(rules, move, table)


def test_a_move_is_its_card_its_take_and_finish():
    move = Move(card("8H"), cards("3S 5C"))
    draft = Draft(BASIC, cards("8H 2D"), cards("5C 3S 7D"), None, asked=False)
    assert actions_of(move) == [30, 11, 16, FINISH]
    assert [draft.apply(action) for action in (30, 16)] == [None, None]
    with pytest.raises(IllegalMove, match="the action finish is not one of 3S"):
        draft.apply(FINISH)
    assert [draft.apply(action) for action in (11, FINISH)] == [None, move]


def test_a_challenge_is_one_action():
    draft = Draft(BASIC, cards("8H"), (), None, asked=True)
    assert draft.legal == [ALLOW, CHALLENGE]
    assert (draft.apply(ALLOW), draft.apply(CHALLENGE)) == (False, True)


@pytest.mark.parametrize("seating", [Seating(2), Seating(3), Seating(4, teams=True)])
def test_an_observation_shows_the_seats_cards_and_no_hidden_one(seating):
    dice, game = Random(3), Game(BASIC, "seen", seating, target=1)
    while not game.over:
        view, draft = game.view(), Draft.at(game.round)
        seen = observe(view, draft)
        assert seen.shape == (observation_size(seating),)
        planes = [{DECK[n] for n in seen[52 * plane :][:52].nonzero()[0]} for plane in (0, 1, 2, 6)]
        assert planes == [set(view.hand), set(view.table), set(view.unseen), set(view.captured[view.side])]
        while (decision := draft.apply(dice.choice(draft.legal))) is None:
            pass
        settle(game, decision)
