import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablic.records.read import BadRecord, checked_record
from tablic.records.replay import Replay
from tests.saved_as import SAVED_AS

ROUND = ("games", 0, "rounds", 0)


def changed(text, path, change):
    record = holder = json.loads(text)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = change(holder[path[-1]]) if callable(change) else change
    return record


def places_in(value, path=()):
    items = (
        value.items() if isinstance(value, dict) else enumerate(value[:2]) if isinstance(value, list) else ()
    )
    return [found for key, inner in items for found in [(*path, key), *places_in(inner, (*path, key))]]


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_record_verifies_however_it_was_saved(tablic, record_text, save):
    Path("match.json").write_bytes(save(record_text))
    result = tablic("verify", "match.json")
    assert (result.exit_code, result.output[:25]) == (0, "The record holds: 2 games")


@pytest.mark.parametrize(
    ("path", "change", "words"),
    [
        (("format",), 2, "reads format 1, not 2"),
        (("seed",), "other", "game 1, round 1: the deck does not follow from the seed"),
        (("target",), 1001, "game 1: it is unfinished"),
        (("target",), 1, "game 1, round 2: the game was over"),
        (("players",), 3, "the number of bots should be 3"),
        (("rules", "challenges"), False, "only with challenges on"),
        (("rules", "sweep"), -1, "rules: sweep must be"),
        (("games",), [], "holds no game"),
        (("games",), lambda games: games[:1], "deal 0 is not played exactly once"),
        (("games",), lambda games: games[:1] * 2, "deal 0 is not played exactly once"),
        (("games", 1, "seats"), [1, 1], "game 2: the seats"),
        (("games", 1, "scores"), [99, 0], "game 2: the scores should be"),
        (("games", 1, "places"), lambda places: places[::-1], "game 2: the places should be"),
        (("games", 1, "winner"), lambda side: 1 - side, "game 2: the winner should be"),
        (("games", 1, "fault"), {"seat": 0, "kind": "crash", "message": ""}, "can't end in a fault"),
        ((*ROUND, "leader"), 1, "round 1: the leader should be 0"),
        ((*ROUND, "points"), [0, 0], "round 1: the points should be"),
        ((*ROUND, "moves"), lambda moves: moves[:-1], "round 1: the points should be None"),
        ((*ROUND, "moves"), lambda moves: moves + moves[:1], "move 49: the round was over"),
        ((*ROUND, "moves", 2, "seat"), 1, "move 3: the seat should be 0"),
        ((*ROUND, "moves", 2, "take"), ["KS", "KS"], "move 3: KS is in the take twice"),
        ((*ROUND, "moves", 2, "card"), "1X", "games[0].rounds[0].moves[2].card: '1X' is not a card"),
        ((*ROUND, "deck"), None, "games[0].rounds[0].deck: expected a list"),
    ],
)
def test_a_changed_record_fails_at_the_first_wrong_place(tablic, record_text, path, change, words):
    Path("match.json").write_text(json.dumps(changed(record_text, path, change)))
    result = tablic("verify", "match.json")
    assert result.exit_code == 1
    assert words in result.output


@pytest.mark.parametrize("command", ["verify", "show"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"format": 1,\n "games": [', "line 2, column 12"),
        ("", "empty"),
        ("[]", "not a match record"),
        ("[" * 99999, "nested too deeply"),
        ("9" * 9999, "too long"),
        (None, "No such file"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_damaged_file_gets_a_message(tablic, command, text, words):
    if text is not None:
        Path("match.json").write_text(text)
    result = tablic(command, "match.json")
    assert result.exit_code == 1
    assert words in result.output


@settings(max_examples=300)
@given(
    data=st.data(),
    junk=st.sampled_from([None, -1, 7, 10**30, 0.5, True, "", "\ud800", [], [[]], [9], {}, {"by": 5}]),
)
@pytest.mark.slow
def test_no_damage_raises_anything_but_bad_record(record_text, data, junk):
    path = data.draw(st.sampled_from(places_in(json.loads(record_text))))
    try:
        Replay(checked_record(changed(record_text, path, junk))).verify()
        complaint = None
    except BadRecord as error:
        complaint = str(error)
    assert complaint is None or 0 < len(complaint) < 300


def test_show_tells_every_move_and_keeps_names_from_steering_the_terminal(tablic, record_text):
    record = changed(record_text, ("bots", 0), "evil\x1b[2J")
    Path("match.json").write_text(json.dumps(record))
    output = tablic("show", "match.json", "--game", "2").output
    assert output.count("  on ") == 48 * len(record["games"][1]["rounds"])
    assert "challenged" in output
    assert "evil\\x1b[2J" in output
