"""An upgrade that brings a stronger house bot must not move the bar under a class."""

from contextlib import contextmanager
from dataclasses import replace
from unittest import mock

from arena.bots.models import Version
from arena.ladder.models import Rating
from arena.leagues.managing import archiving
from arena.matches.models import Match
from arena.operations.setup import fill_site
from arena.play.models import HumanGame
from arena.similarity.copies import copied_bot, originals
from arena.similarity.fingerprinting.fingerprints import summary_of
from tablic.house import HOUSE_VERSIONS, house_program
from tests.arena.evenings.evenings import Night
from tests.arena.grades.terms import grade, in_days, route, set_milestone
from tests.arena.helpers.results import finish, made_up_version, rated_match, refit_stale_ladders
from tests.arena.helpers.steps import advance_tournaments
from tests.arena.tournaments.cups import Cup


@contextmanager
def upgraded():
    """Opens the site with a release whose `expert` is another program."""

    def newer_program(name, thrifty):
        program = house_program(name, thrifty=thrifty)
        return replace(program, files={"bot.py": b"# newer"}) if name == "expert" else program

    with (
        mock.patch.dict(HOUSE_VERSIONS, expert=HOUSE_VERSIONS["expert"] + 1),
        mock.patch("arena.bots.house.house_program", newer_program),
    ):
        fill_site()
        yield


def experts_met(matches):
    versions = Version.objects.filter(bot__name="expert", pk__in=matches.values("participants__version"))
    return set(versions.values_list("number", flat=True))


def test_a_milestone_keeps_the_version_that_it_was_set_against(teacher, ana, course, wait):
    expert = course.bots.get(name="expert").pk
    made_up_version(course, ana.user, "strong")
    earlier = set_milestone(teacher, course, name="Earlier", opponent=expert)
    changed = set_milestone(teacher, course, name="Changed")
    with upgraded():
        later = set_milestone(teacher, course, name="Later", opponent=expert)
    assert teacher.send("patch", route(changed), opponent=expert).status_code == 200
    assert teacher.send("patch", route(earlier), opponent=expert, points=12).status_code == 200
    milestones = earlier, changed, later
    pages = [ana.browser.get(each.get_absolute_url()).text for each in milestones]
    assert ["keep version 1" in page for page in pages] == [True, False, False]
    assert ana.send("post", route(earlier, "practice/")).status_code < 300
    assert experts_met(Match.objects.all()) == {1}
    wait(days=1)
    grade()
    played = [experts_met(Match.objects.filter(batch__trial__milestone=each)) for each in milestones]
    assert played == [{1}, {2}, {2}]


def test_a_tournament_keeps_the_version_that_it_was_planned_with(teacher, house, wait):
    bots, start = [house["expert"], house["greedy"]], in_days(1)
    earlier, top = Cup(teacher, bots, starts_at=start), Cup(teacher, entry="top", top=2, starts_at=start)
    with upgraded():
        later = Cup(teacher, bots, starts_at=start)
    finish(rated_match(*Version.objects.filter(active_in__in=bots).order_by("-pk")), 7)
    refit_stale_ladders()
    wait(days=2)
    advance_tournaments()
    assert [experts_met(cup.matches) for cup in (earlier, top, later)] == [{1}, {1}, {2}]


def test_an_evening_keeps_the_version_that_it_was_set_against(teacher, ana, house):
    night = Night(teacher, opponent=house["expert"].pk)
    with upgraded():
        table = HumanGame.objects.get(pk=night.sit(ana).json()["id"])
    assert [version.number for version in table.bots.values()] == [1]


def test_old_games_count_for_their_opponents_and_the_anchor_stays(league, house, ana):
    mine, anchor = made_up_version(league, ana.user, "mine"), house["greedy"].active_version
    finish(rated_match(house["expert"].active_version, anchor), 7)
    finish(rated_match(mine, house["expert"].active_version), 5)
    refit_stale_ladders()
    before = Rating.objects.get(version=mine)
    with upgraded():
        refit_stale_ladders()
    after = Rating.objects.get(version=mine)
    assert after.games == before.games == 8
    assert after.elo > Rating.objects.get(version=anchor).elo
    active = dict(Version.objects.filter(active_in__in=house.values()).values_list("bot__name", "number"))
    assert active == {"random": 1, "greedy": 1, "careful": 1, "expert": 2}


def test_a_league_that_was_archived_during_the_upgrade_gets_the_new_version_when_restored(league, house):
    expert = Version.objects.filter(active_in=house["expert"])
    archiving.archive(None, league)
    with upgraded():
        assert expert.get().number == 1
        archiving.restore(None, league)
    assert expert.get().number == 2


def test_a_copy_of_the_earlier_version_is_still_recognised(league, house):
    earlier = summary_of(house["expert"].active_version.source).whole
    with upgraded(), mock.patch("arena.similarity.copies._house_bots", list):
        assert copied_bot(earlier, originals(league)) == "expert"
