"""The starters in every language but Python."""

import functools
import json
import sys
from pathlib import Path

import pytest

import tablic
from bots_sandbox import Limits, start
from bots_sandbox.uploads import read_path
from tablic.house import house_program
from tablic.referee import Bot, Match, Terms, build_bot
from tablic.rules import BASIC, CLASSIC
from tablic.starters import RULES_FILES
from tests.bots_sandbox.helpers import AMPLE, needs

STARTERS = Path(tablic.__file__).with_name("starters")
SANDBOXED = sys.platform == "linux"
QUICK_CLOCK = Terms(move_ms=10, bank_ms=500)


@functools.cache
def built(language):
    needs(language)
    source = read_path(STARTERS / language)
    assert source.language == language
    return build_bot(source, sandboxed=SANDBOXED)


@pytest.fixture(params=RULES_FILES)
def starter(request):
    return built(request.param)


def play(table, *options):
    moves = [{"card": card, "take": take} for card, *take in map(str.split, options)]
    return {"type": "play", "table": table.split(), "last_capture": None, "options": moves}


READY = {"ready": True}
CONVERSATION = [
    ({"type": "start", "rules": BASIC.to_json(), "options": [READY]}, READY),
    # Points count for more than cards, and cards break a tie.
    (play("5C 3S 2C 9D", "8H 5C 3S", "8H", "2H 2C", "2H"), {"card": "2H", "take": ["2C"]}),
    (play("5C 3S 4D 9D", "4H 4D", "8H 5C 3S", "8H"), {"card": "8H", "take": ["5C", "3S"]}),
    # A sweep is a point, and ties with the ace.
    (play("AC 7S", "AH AC", "8H AC 7S"), {"card": "8H", "take": ["AC", "7S"]}),
    (play("", "AH", "TD", "7S"), {"card": "7S", "take": []}),
    ({"type": "challenge", "options": [{"challenge": False}, {"challenge": True}]}, {"challenge": False}),
    (
        {"new": ['"}],č\\', -1.5e3, {}], "type": "playful", "options": [{"a": [1, {"b": "}"}]}, {}]},
        {"a": [1, {"b": "}"}]},
    ),
    ({"type": "nod", "options": [{}]}, {}),
    # It follows the rule set: in the classic game a king scores.
    ({"type": "start", "rules": CLASSIC.to_json(), "options": [READY]}, READY),
    (play("", "KS", "7S"), {"card": "7S", "take": []}),
]


@pytest.mark.parametrize("separators", [(",", ":"), (", ", ": ")])
@pytest.mark.slow
def test_a_starter_answers_sensibly_and_echoes_the_id(starter, separators):
    with start(starter, Limits(), sandboxed=SANDBOXED) as process:
        for number, (request, answer) in enumerate(CONVERSATION):
            line = json.dumps(request | {"id": number}, separators=separators)
            assert process.ask(line.encode() + b"\n", json.loads, AMPLE) == answer | {"id": number}
        process.wait(AMPLE)
    assert process.log() == ""


@functools.cache
def games_against_random(language):
    bots = [Bot("starter", built(language)), Bot("random", house_program("random"))]
    games = [report.game for report in Match(bots, QUICK_CLOCK, "starters", 2, SANDBOXED).play()]
    return [{key: game[key] for key in game.keys() - {"usage"}} for game in games]


@pytest.mark.parametrize("language", RULES_FILES)
@pytest.mark.slow
def test_a_starter_beats_random_with_the_same_moves_as_the_others(language):
    games = games_against_random(language)
    assert [game["fault"] for game in games] == [None] * 4
    assert [game["seats"][game["winner"]] for game in games] == [0] * 4
    assert games == games_against_random("c")
