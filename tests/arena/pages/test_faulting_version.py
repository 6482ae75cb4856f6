"""The figures of a version that loses every game by a fault."""

import re

import pytest

from arena.bots.models import Version
from arena.bots.store import store_program
from arena.leagues.models import League
from arena.matches.models import Match, Statistics
from arena.matches.queueing import queue_matches
from arena.replays.models import Analysis
from bots_sandbox import Program
from tests.arena.helpers.results import made_up_version

LOOPS = b"from tablic import run\ndef play(view):\n    while True: pass\nrun(play)\n"


def figure(page, title):
    return re.sub("<.*?>", "", re.search(rf"<dt>{title}</dt>\s*<dd>(.*?)</dd>", page, re.DOTALL)[1]).strip()


@pytest.mark.slow
def test_its_figures_agree_or_are_dashes(league, ana, worker, house):
    League.objects.update(move_ms=20, bank_ms=0)
    version = made_up_version(league, ana.user, "loops")
    Version.objects.filter(pk=version.pk).update(
        built=store_program(Program({"bot.py": LOOPS}, "python", "bot.py"))
    )
    versions = [Version.objects.get(pk=version.pk), house["greedy"].active_version]
    (match,) = queue_matches(versions[0].bot.league, [versions], Match.Kind.LADDER, Match.Priority.BACKGROUND)
    while Match.objects.get(pk=match.pk).is_unfinished:
        assert worker.do_next()
    totals = Statistics.objects.get(version=version)
    assert totals.slowest_ms >= totals.ms_a_decision >= 20
    page = ana.browser.get(version.bot.get_absolute_url()).text
    assert (figure(page, "Points a round"), figure(page, "Sweeps a round")) == ("–", "–")
    address = f"/bots/{version.bot_id}/versions/1/analysis/"
    ana.browser.post(address)
    worker.do_all(Analysis)
    page = ana.browser.get(address).text
    assert (figure(page, "Lead a round"), figure(page, "Won and lost")[:4], "0.00" in page) == (
        "–",
        "0 – ",
        False,
    )
