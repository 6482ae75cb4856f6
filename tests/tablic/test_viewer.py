import json
import random

import pytest
from hypothesis import given, settings

from tablic import BASIC, CLASSIC, DECK, Game, Move, Seating, best_take, card, cards
from tablic.house import house_program
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tablic.records.requests import is_timed, requests_sent
from tablic.records.write import game_json, record_head
from tablic.referee import Bot, Match, Terms
from tablic.viewer import page
from tablic.viewer.cards import card_svg
from tablic.viewer.frames import as_seen_from
from tablic.viewer.groups import groups_of
from tablic.viewer.script import game_frames
from tests.bots import burn, program, scripted
from tests.tablic.strategies import SEATINGS, positions


def groups(rules, played, take):
    found = groups_of(rules, Move(card(played), cards(take)))
    return [(" ".join(group["cards"]), group["values"]) for group in found]


def test_a_take_is_laid_out_group_by_group_with_the_faces_last():
    assert groups(BASIC, "8H", "2H 3S 5C 6D 8C KD") == [
        ("8C", [8]),
        ("6D 2H", [6, 2]),
        ("5C 3S", [5, 3]),
        ("KD", []),
    ]


def test_an_ace_counts_what_its_group_needs():
    assert groups(CLASSIC, "KH", "AC AD 3S QS") == [("QS AD", [13, 1]), ("3S AC", [3, 11])]
    assert groups(CLASSIC, "AH", "5C 6D AS") == [("6D 5C", [6, 5]), ("AS", [11])]


def test_a_first_group_that_would_spoil_the_rest_is_passed_over():
    assert groups(BASIC, "TH", "5C 4D 4H 3S 2C 2D") == [("5C 3S 2D", [5, 3, 2]), ("4H 4D 2C", [4, 4, 2])]


@settings(max_examples=200)
@given(positions(most=16))
def test_every_take_splits_under_any_rules(position):
    rules, (played, *_), table = position
    take = best_take(rules, played, table)
    found = groups_of(rules, Move(played, take))
    assert sorted(each for group in found for each in group["cards"]) == sorted(take)
    sums = {sum(group["values"]) for group in found if group["values"]}
    assert len(sums) <= 1
    assert sums <= set(rules.values[played.rank])
    for group in found:
        assert all(v in rules.values[c.rank] for c, v in zip(group["cards"], group["values"], strict=False))


def random_replay(seating):
    chance, game = random.Random(3), Game(BASIC, "frames", seating, 11)
    while not game.over:
        if game.round.pending:
            game.answer(chance.random() < 0.3)
        else:
            game.play(chance.choice(game.round.options().moves))
    head = record_head(BASIC, seating, 11, "frames", ["bot"] * seating.sides)
    games = [game_json(game, seating.legs()[0], game.places(), None)]
    return game, Replay(checked_record(json.loads(json.dumps(head | {"games": games}))))


@pytest.mark.parametrize("seating", SEATINGS, ids=repr)
def test_the_frames_tell_the_game_as_it_was_played(seating):
    game, replay = random_replay(seating)
    frames = game_frames(replay, 0)
    of_kind = {kind: [each for each in frames if each["kind"] == kind] for kind in ("move", "round", "short")}
    turns = [
        (number, *each) for number, state in enumerate(game.rounds) for each in enumerate(state.turns, 1)
    ]
    assert [(each["round"], each["move"], each["seat"], each["card"]) for each in of_kind["move"]] == [
        (number, count, turn.seat, turn.card) for number, count, turn in turns
    ]
    challengers = [turn.challenged.by for *_, turn in turns if turn.challenged]
    assert [each["by"] for each in frames if each["kind"] == "challenge"] == challengers
    assert len(of_kind["short"]) == len(challengers) > 0
    assert sum(each["sweep"] for each in of_kind["move"]) == sum(sum(state.sweeps) for state in game.rounds)
    for frame in frames:
        in_sight = len(frame["table"]) + sum(map(len, frame["hands"]))
        assert frame["kind"] == "short" or in_sight + frame["stock"] + sum(frame["piles"]) == 52
    for frame, state in zip(of_kind["round"], game.rounds, strict=True):
        assert [side["total"] for side in frame["tally"]] == state.points()
        assert sum(points for side in frame["tally"] for _, points in side["scoring"]) == 10
        assert sum(side["for_most"] for side in frame["tally"]) in (0, 3)
        assert frame["side"] == (state.last_capture if frame["leftovers"] else None)
    assert (frames[-1]["scores"], frames[-1]["places"]) == (game.scores, game.places())


def test_one_seats_view_holds_no_card_of_another_hand_but_a_challenged_one():
    for frame in game_frames(random_replay(Seating(4, teams=True))[1], 0):
        seen = as_seen_from(2, frame)
        hidden = {each for seat in (0, 1, 3) for each in frame["hands"][seat]} - {frame.get("card")}
        assert not [each for each in hidden if f'"{each}"' in json.dumps(seen)]
        assert seen["hands"][2] == frame["hands"][2]
        assert list(map(len, seen["hands"])) == list(map(len, frame["hands"]))


def test_the_requests_are_written_again_byte_for_byte_and_the_log_is_cut_between_them():
    echo = f"sys.stderr.write(line)\nif request['id'] == 5:\n  {burn(0.03).replace(chr(10), chr(10) + '  ')}"
    echo += "\nanswer = request['options'][request['id'] % 2 - 1]"
    bots = [Bot("echo", program(scripted(echo, on="all"))), Bot("random", house_program("random"))]
    match = Match(bots, Terms(target=1, move_ms=10, bank_ms=1570), "echo", 1, sandboxed=False)
    report = match.play_leg(next(match.legs()))
    replay = Replay(checked_record(match.record([report.game])))
    sent = requests_sent(replay, 0, 0)
    assert [line + "\n" for line in sent] == report.log_parts[0][:-1]
    assert {json.loads(line)["type"] for line in sent} == {"start", "play", "challenge"}
    assert json.loads(sent[1])["bank_ms"] == 1570 > json.loads(sent[-1])["bank_ms"]
    asked = [each for frame in game_frames(replay, 0, [0]) for each in frame.get("asked", ())]
    assert [each["request"] for each in asked] == list(range(1, len(sent)))
    assert asked[3]["ms"] >= 25


@pytest.mark.parametrize(
    "usage",
    [None, 3, [], [1, 2], [{}, {}], [{"decision_ms": ["slow"], "move_ms": 1, "bank_ms": [[0, 1]]}] * 2],
)
def test_a_record_with_other_usage_is_shown_without_times(usage):
    _, replay = random_replay(Seating(2))
    replay.record["games"][0]["usage"] = usage
    assert not is_timed(replay.record["games"][0])
    assert "viewer-data" in page.standalone_page(replay, [0], "a.json")


def test_suits_differ_in_shape_and_a_label_stays_text():
    uncoloured = {card_svg(each, "x").replace("#c4202b", "#1d2129") for each in DECK}
    assert len(uncoloured) == 52
    assert 'aria-label="&lt;b&gt;&quot;"' in card_svg(DECK[0], '<b>"')


@pytest.fixture
def record(tmp_path, record_text):
    path = tmp_path / "match.json"
    path.write_text(record_text)
    return path


def test_a_page_with_game_holds_the_legs_of_that_deal(tablic, record, tmp_path):
    assert tablic("show", "match.json", "--html", "page.html", "--game", "2").exit_code == 0
    data = (tmp_path / "page.html").read_text("utf-8").split('id="viewer-data">')[1].split("</script>")[0]
    assert [(game["number"], game["deal"]) for game in json.loads(data)["games"]] == [(1, 0), (2, 0)]


def test_a_page_that_cannot_be_made_says_why_and_harms_no_file(tablic, record, tmp_path, monkeypatch):
    before = record.read_text()
    assert "the record itself" in tablic("show", "match.json", "--html", "match.json").output
    assert "No such file or directory" in tablic("show", "match.json", "--html", "no/page.html").output
    monkeypatch.setattr(page, "MAX_MOVES", 10)
    assert "Choose a deal with --game" in tablic("show", "match.json", "--html", "page.html").output
    assert record.read_text() == before
    assert not (tmp_path / "page.html").exists()
