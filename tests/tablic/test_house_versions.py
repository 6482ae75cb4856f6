"""A house bot's ratings hold only while it plays the same, so other play needs a new version number."""

import hashlib
import json
from dataclasses import replace

import pytest

from tablic import BASIC, CLASSIC, Seating
from tablic.house import HOUSE_VERSIONS, house_program
from tablic.referee import Bot, Match, Terms

# Add a row for a new number. Never change a row.
RECORDED_PLAY = {
    ("random", 1): "618dd09a33f3d5ac",
    ("greedy", 1): "1ee62323ae384cb0",
    ("careful", 1): "e833f5fa9b63b80f",
    ("expert", 1): "66e56fee041b6283",
    ("expert", 2): "72778bd4ba7c0ce2",
    ("expert", 3): "7f094a57c8bb2a45",
}
TABLES = [(BASIC, Seating(2)), (CLASSIC, Seating(2)), (BASIC, Seating(3)), (CLASSIC, Seating(4, True))]
# By the number of expert, since it has had a network for this table.
RECORDED_BASIC_PAIRS = {3: "ee4e30f4717565a6"}


def with_a_stopped_clock(program):
    """On a busy machine, the expert's clock would cut searches short."""
    files = {
        path: content.replace(b"from time import process_time", b"process_time = float")
        for path, content in program.files.items()
    }
    return replace(program, files=files)


def digest_of_play(program, tables=TABLES):
    games = []
    for rules, seating in tables:
        bots = [Bot("house", program), *[Bot("random", house_program("random"))] * (seating.sides - 1)]
        match = Match(bots, Terms(rules, seating, move_ms=1000), "house", 1, False)
        games += [game["rounds"] for game in [match.play_leg(next(match.legs())).game] if not game["fault"]]
    assert len(games) == len(tables)
    return hashlib.sha256(json.dumps(games, sort_keys=True).encode()).hexdigest()[:16]


@pytest.mark.parametrize(("name", "number"), HOUSE_VERSIONS.items())
def test_a_house_bot_plays_as_its_version_was_recorded(name, number):
    played = digest_of_play(with_a_stopped_clock(house_program(name, thrifty=True)))
    assert played == RECORDED_PLAY.get((name, number)), f"Raise the number of {name} in HOUSE_VERSIONS."


def test_expert_plays_basic_pairs_as_its_version_was_recorded():
    program = with_a_stopped_clock(house_program("expert", thrifty=True))
    played, number = digest_of_play(program, [(BASIC, Seating(4, True))]), HOUSE_VERSIONS["expert"]
    assert played == RECORDED_BASIC_PAIRS.get(number), "Raise the number of expert in HOUSE_VERSIONS."


def test_the_anchor_of_the_rating_scale_keeps_its_first_version():
    assert HOUSE_VERSIONS["greedy"] == 1


def test_a_small_change_of_play_changes_the_digest():
    careful = house_program("careful")
    source = careful.files["bot.py"].replace(b"MAX_CANDIDATES = 12", b"MAX_CANDIDATES = 3")
    assert digest_of_play(replace(careful, files={"bot.py": source})) != RECORDED_PLAY["careful", 1]
