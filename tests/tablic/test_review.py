import json
from random import Random

import pytest

from tablic import BASIC, CLASSIC, Game, Move, Seating, best_take, card, cards, review
from tablic.house import greedy_bot
from tablic.records.read import BadRecord, checked_record
from tablic.records.write import game_json, record_head
from tablic.review import review_game
from tests.tablic.test_expert import deck_that_begins, perfect_lead

SEED = "e"


def recorded(rules=BASIC, seating=Seating(2), stop=None):  # noqa: B008
    """One round, in which seat 0 plays at random, and the others as greedy does but challenge at random."""
    game, random = Game(rules, SEED, seating, target=1), Random(11)
    while not game.over and len(game.round.turns) != stop:
        view = game.view()
        if view.pending:
            game.answer(random.random() < 0.5)
        else:
            game.play(greedy_bot.play(view) if view.seat else random.choice(view.options))
    fault = None if game.over else {"seat": 0, "kind": "crash", "message": "ended"}
    played = game_json(game, seating.legs()[0], [2, 1] if fault else game.places(), fault)
    head = record_head(rules, seating, 1, SEED, ["careless", "b", "c"][: seating.sides])
    return checked_record(json.loads(json.dumps(head | {"games": [played]})))


def before(record, mistake):
    game = Game(BASIC, SEED, target=1)
    for move in record["games"][0]["rounds"][0]["moves"][: mistake["move"]]:
        game.play(Move(move["card"], tuple(move["take"])))
        while game.round.pending:
            game.answer(False)
    return game


def as_move(plain):
    return Move(card(plain["card"]), cards(plain["take"]))


@pytest.fixture(scope="module")
def reviewed():
    record = recorded()
    return record, review_game(record, 0, most=100, effort=0.1)


def test_a_review_is_plain_data_that_repeats(reviewed):
    record, found = reviewed
    assert json.loads(json.dumps(found)) == review_game(record, 0, most=100, effort=0.1)


def test_the_careless_seat_loses_most_and_the_worst_comes_first(reviewed):
    mistakes = reviewed[1]["mistakes"]
    lost = [sum(each["lost"] for each in mistakes if each["seat"] == seat) for seat in (0, 1)]
    assert lost[0] > lost[1]
    assert [each["lost"] for each in mistakes] == sorted((each["lost"] for each in mistakes), reverse=True)


@pytest.mark.parametrize(
    ("table", "own_hand", "wrong"),
    [("8D TD 6C 4C", "TC 5C 5D 3C 3D 7C", "no_challenge"), ("8D AC 7D KD", "8S 5C 5D 3C 3D 4C", "challenge")],
)
def test_only_the_wrong_answer_to_a_short_move_is_a_mistake(monkeypatch, table, own_hand, wrong):
    deck = tuple(deck_that_begins(f"{table} 8H 9C 9D 9H 9S 7S {own_hand}"))
    for module in ("game", "records.write", "records.replay"):
        monkeypatch.setattr(f"tablic.{module}.shuffled_deck", lambda *_: deck)
    record, kinds = recorded(stop=0), []
    full = {"take": best_take(BASIC, card("8H"), cards(table)), "challenged": {"by": 1, "take": []}}
    for answer in ({"take": []}, full):
        record["games"][0]["rounds"][0]["moves"] = [{"seat": 0, "card": "8H"} | answer]
        kinds += [
            each["kind"] for each in review_game(record, 0, seats=frozenset({1}), effort=0.1)["mistakes"]
        ]
    assert kinds == [wrong]


def test_each_mistake_points_at_its_move_and_the_better_one_is_legal(reviewed):
    record, found = reviewed
    for mistake in found["mistakes"]:
        state = before(record, mistake).round
        assert (mistake["hand"], mistake["table"]) == (state.hands[mistake["seat"]], state.table)
        assert mistake["played"]["card"] == record["games"][0]["rounds"][0]["moves"][mistake["move"]]["card"]
        if mistake["better"]:
            assert as_move(mistake["played"]) != as_move(mistake["better"]) in state.options().moves


def test_an_exact_loss_is_the_true_one(reviewed):
    record, found = reviewed
    late = [each for each in found["mistakes"] if each["move"] >= 42 and each["kind"] == "move"]
    assert late
    for mistake in late:
        lead = perfect_lead(before(record, mistake).round)
        assert mistake["exact"]
        assert mistake["lost"] == abs(lead(()) - lead((as_move(mistake["played"]),)))


def test_hidden_cards_do_not_change_a_review(monkeypatch):
    record = recorded(CLASSIC, stop=10)
    found, deal = review_game(record, 0, effort=0.1), Game._new_round

    def with_another_stock(game):
        state = deal(game)
        state.stock = state.stock[::-1]
        return state

    monkeypatch.setattr(Game, "_new_round", with_another_stock)
    assert found["mistakes"]
    assert review_game(record, 0, effort=0.1) == found


@pytest.mark.parametrize("seating", [Seating(3), Seating(4, teams=True)], ids=repr)
def test_larger_tables_are_reviewed_and_seats_can_be_chosen(seating):
    found = review_game(recorded(BASIC, seating), 0, seats=frozenset({0}), effort=0.05)
    assert {(each["seat"], each["exact"]) for each in found["mistakes"]} == {(0, False)}


def test_a_game_that_ended_before_its_first_move_has_no_mistakes():
    assert review_game(recorded(stop=0), 0) == {"game": 0, "decisions": 0, "complete": True, "mistakes": []}


def test_an_endless_game_is_cut_off_and_says_so(monkeypatch):
    monkeypatch.setattr(review, "MAX_DECISIONS", 5)
    found = review_game(recorded(), 0, effort=0.01)
    assert (found["decisions"], found["complete"]) == (5, False)


def test_a_forged_record_is_refused():
    record = recorded()
    record["games"][0]["scores"][0] += 1
    with pytest.raises(BadRecord, match="scores"):
        review_game(record, 0)


def test_the_command_tells_the_mistakes_of_one_bot(tablic, tmp_path):
    (tmp_path / "match.json").write_text(json.dumps(recorded()))
    options = ("review", "match.json", "--bot=careless", "--top=2", "--effort=0.05")
    told, (worst, _) = tablic(*options).output, json.loads(tablic(*options, "--json").output)["mistakes"]
    assert told.count("careless [0] lost") == told.count("Round 1") == 2
    assert f"move {worst['move'] + 1}:" in told
    assert f"better  {as_move(worst['better'])}" in told


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("missing.json", "the file"),
        ("match.json --game=2", "holds 1 game"),
        ("match.json --bot=nobody", "the bots are careless, b"),
        ("match.json --effort=nan", "must be a number"),
    ],
)
def test_the_command_names_what_is_wrong(tablic, tmp_path, arguments, complaint):
    (tmp_path / "match.json").write_text(json.dumps(recorded()))
    result = tablic("review", *arguments.split())
    assert result.exit_code
    assert complaint in result.output
