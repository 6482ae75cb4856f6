"""A playoff's draw follows the standings until its first match begins."""

import pytest

from arena.tournaments.selectors.results import Results, plain_fixtures
from tablic.tournament.archive import _check_pairings
from tests.arena.helpers.results import claimed
from tests.arena.tournaments.cups import Cup


@pytest.fixture
def drawn(teacher, bots):
    cup = Cup(teacher, bots(6), format="swiss", rounds=3, playoff=4, third_place=True)
    while cup.row.knockout_order is None:
        cup.play_on(1)
    return cup


def qualifiers(cup):
    return [cup.row.entries.get(seeding_rank=each).bot_id for each in cup.row.knockout_order]


@pytest.mark.parametrize("act", ["disqualify", "withdraw"])
def test_a_playoff_is_drawn_again_without_a_bot_that_leaves_before_it_begins(drawn, act):
    gone = qualifiers(drawn)[1]
    drawn.act(f"entries/{gone}/{act}")
    assert (len(qualifiers(drawn)), gone in qualifiers(drawn)) == (4, False)
    drawn.play_on()
    row = drawn.row
    assert (row.status, list(row.fixtures.filter(round__gt=3).values_list("reason", flat=True))) == (
        "finished",
        ["games"] * 4,
    )
    assert drawn.log.count("The playoff is drawn again, as its field has changed.") == 1
    entrants = row.entries.values("left_after", "disqualified_after")
    fixtures = plain_fixtures(row.fixtures.all())
    assert _check_pairings(row.plan, fixtures, entrants) == Results(row).knockout_order, "as `tablic verify`"


def test_a_playoff_that_has_begun_keeps_its_draw(drawn):
    before = qualifiers(drawn)
    claimed(drawn.queued[0])
    drawn.act(f"entries/{before[1]}/disqualify")
    assert qualifiers(drawn) == before
