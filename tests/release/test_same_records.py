"""The same seed gives the same record as in the release, which made these digests."""

import hashlib
import json

import pytest

from tablic.house import house_program
from tablic.referee import Bot, Match, Terms
from tablic.rules import BASIC, CLASSIC


@pytest.mark.parametrize(("rules", "digest"), [(BASIC, "045afe9a3f0f97cf"), (CLASSIC, "3f6f68c36a924e88")])
def test_a_seed_gives_the_releases_record_but_for_the_times(rules, digest):
    bots = [Bot(name, house_program(name)) for name in ("random", "careful")]
    match = Match(bots, Terms(rules, move_ms=1000), "same", 1, False)
    games = [report.game for report in match.play()]
    for game in games:
        del game["usage"]
    written = json.dumps(match.record(games), sort_keys=True)
    assert hashlib.sha256(written.encode()).hexdigest().startswith(digest)
