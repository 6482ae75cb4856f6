"""A grade goes by the teams, pins and bots of its deadline, whatever has changed since."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from arena.bots.models import Bot
from arena.bots.ownership import owners_at
from arena.grades.models import Result
from tests.arena.conftest import Person
from tests.arena.grades.terms import grade, in_days, results, route, set_milestone
from tests.arena.grades.test_gradebook import API, exported, points
from tests.arena.grades.test_milestones import told
from tests.arena.helpers.browsing import press
from tests.arena.helpers.steps import settle_columns
from tests.arena.tournaments.cups import Cup


def join(person, bot):
    bot.refresh_from_db()
    assert person.send("post", "bots/join/", invitation=bot.team_invitation).status_code == 200


def leave(person, bot):
    assert person.send("delete", f"bots/{bot.pk}/teammates/{person.user.username}/").status_code == 204


def only(*versions):
    return lambda version: version in versions


def test_one_function_says_who_owned_a_bot_at_any_time(ana, boris, hand_in):
    bot, times = hand_in(ana, "ours").bot, []
    for person, act in ((boris, join), (ana, leave), (ana, join), (ana, leave)):
        times.append(timezone.now())
        act(person, bot)
    teams = [
        sorted(each.username for each in owners_at([bot.pk], at)[bot.pk]) for at in [*times, timezone.now()]
    ]
    assert teams == [["ana"], ["ana", "boris"], ["boris"], ["ana", "boris"], ["boris"]]


@pytest.mark.parametrize("act", ["regrade", "ten minutes more", "nothing, before any grading"])
def test_joining_a_team_after_the_deadline_earns_nothing(teacher, ana, boris, course, hand_in, wait, act):
    milestone, bot = set_milestone(teacher, course), hand_in(ana, "strong").bot
    wait(days=3)
    if not act.startswith("nothing"):
        grade()
    join(boris, bot)
    leave(ana, bot)
    if act == "regrade":
        for name in ("ana", "boris"):
            teacher.send("post", route(milestone, "regrade/"), member=name)
    elif act == "ten minutes more":
        teacher.send("patch", route(milestone), due_at=(milestone.due_at + timedelta(minutes=10)).isoformat())
    grade()
    assert results(teacher, milestone) == {"ana": ("passed", 10), "boris": ("missing", 0)}


def test_joining_in_a_late_day_is_late_also_when_graded_again(teacher, ana, boris, course, hand_in, wait):
    milestone, bot = set_milestone(teacher, course, late_days=2, late_penalty=0.2), hand_in(ana, "strong").bot
    wait(days=1)
    join(boris, bot)
    wait(days=3)
    grade()
    teacher.send("patch", route(milestone), due_at=(milestone.due_at + timedelta(minutes=10)).isoformat())
    grade()
    assert results(teacher, milestone) == {"ana": ("passed", 10), "boris": ("passed", 8)}


def test_retiring_counts_as_it_stood_at_the_deadline(teacher, ana, boris, course, hand_in, wait):
    milestone = set_milestone(teacher, course)
    hers, his = hand_in(ana, "strong").bot, hand_in(boris, "strong").bot
    boris.send("patch", f"bots/{his.pk}/", retired=True)
    wait(days=1)
    ana.send("patch", f"bots/{hers.pk}/", retired=True)
    boris.send("patch", f"bots/{his.pk}/", retired=False)
    grade()
    assert results(teacher, milestone) == {"ana": ("passed", 10), "boris": ("missing", 0)}


def test_a_tournaments_points_go_to_its_teams_of_the_time(teacher, ana, boris, course, hand_in):
    joiner, leaver = Person("joiner"), Person("leaver")
    joiner.join(course)
    winner, second = hand_in(ana, "first").bot, hand_in(boris, "second").bot
    join(leaver, second)
    cup = Cup(teacher, [winner, second], league=course.slug, starts_at=timezone.now().isoformat())
    cup.play_on()
    join(joiner, winner)
    leave(leaver, second)
    column = teacher.send(
        "post", f"{API}gradebook-columns/", name="Cup", tournament=cup.id, by_place=[10, 7.5]
    )
    settle_columns()
    expected = {"ana": [10], "boris": [7.5], "joiner": [0], "leaver": [7.5]}
    assert points(teacher) == expected
    teacher.send("post", f"{API}gradebook-columns/{column.json()['id']}/recount/")
    assert points(teacher) == expected


def test_a_weak_upload_later_in_the_same_late_day_costs_nothing(teacher, ana, course, hand_in, wait):
    milestone = set_milestone(teacher, course, points=2.5, late_days=1, late_penalty=0.15)
    wait(days=1)
    good, _weak = hand_in(ana, "mine"), hand_in(ana, "mine")
    wait(days=1)
    grade(only(good))
    assert results(ana, milestone) == {"ana": ("passed", 2.13)}


@pytest.mark.parametrize(("pins", "expected"), [(False, ("failed", 0)), (True, ("passed", 9))])
def test_a_late_day_tries_five_uploads_and_the_pinned_one(
    teacher, ana, course, hand_in, wait, pins, expected
):
    milestone = set_milestone(teacher, course, late_days=1, late_penalty=0.1)
    wait(days=1)
    good, *_weak = (hand_in(ana, "mine") for _ in range(6))
    if pins:
        assert ana.send("post", route(milestone, "pin/"), bot=good.bot_id, version=1).status_code == 200
    wait(days=1)
    grade(only(good))
    assert results(ana, milestone) == {"ana": expected}


def test_a_pin_ends_with_the_deadline_that_it_was_made_for(teacher, ana, course, hand_in, wait):
    milestone, weak = set_milestone(teacher, course), hand_in(ana, "mine")
    ana.send("post", route(milestone, "pin/"), bot=weak.bot_id, version=1)
    wait(days=1)
    grade()
    teacher.send("post", route(milestone, "extend/"), member="ana", until=in_days(1))
    good = hand_in(ana, "mine")
    assert ana.browser.get(milestone.get_absolute_url()).context["receipt"].version == good
    wait(days=2)
    grade(only(good))
    assert results(ana, milestone) == {"ana": ("passed", 10)}


def test_a_pin_holds_for_a_later_teammate_and_through_a_moved_deadline(
    teacher, ana, boris, course, hand_in, wait
):
    milestone, good, _weak = set_milestone(teacher, course), hand_in(ana, "mine"), hand_in(ana, "mine")
    ana.send("post", route(milestone, "pin/"), bot=good.bot_id, version=1)
    join(boris, good.bot)
    teacher.send("patch", route(milestone), due_at=in_days(2))
    wait(days=3)
    grade(only(good))
    assert set(results(teacher, milestone).values()) == {("passed", 10)}


def test_a_teams_extension_cuts_nobodys_own(teacher, ana, boris, course, hand_in):
    milestone = set_milestone(teacher, course, due_at="2097-01-05T12:00Z")
    join(boris, hand_in(ana, "ours").bot)

    def days_after(**extension):
        teacher.send("post", route(milestone, "extend/"), **extension)
        return [
            row["deadline"][8:10]
            for row in teacher.send("get", route(milestone, "results/")).json()["results"]
        ]

    assert days_after(member="ana", until="2097-01-20T12:00Z") == ["20", "05"]
    assert days_after(member="boris", until="2097-01-12T12:00Z", team=True) == ["20", "12"]
    assert days_after(member="boris", until="2097-01-25T12:00Z", team=True) == ["25", "25"]
    assert days_after(member="boris", until=None, team=True) == ["20", "05"]
    teacher.send("patch", route(milestone), due_at="2097-01-07T12:00Z")
    assert ("20" in told(ana)[-1].split("deadline is")[1][:8], "7" in told(boris)[-1][:25]) == (True, True)


def test_a_late_day_keeps_its_hour_when_the_clocks_change(teacher, course):
    milestone = set_milestone(teacher, course, zone="Europe/Belgrade", due_at="2097-10-26T23:59", late_days=1)
    result, zone = Result(milestone=milestone), ZoneInfo("Europe/Belgrade")
    assert result.cutoffs[1] == datetime(2097, 10, 27, 23, 59, tzinfo=zone)
    assert result.days_late_at(datetime(2097, 10, 27, 23, 30, tzinfo=zone)) == 1


def test_full_marks_are_never_rounded(teacher, ana, course, hand_in, wait):
    set_milestone(teacher, course, points=3.125)
    hand_in(ana, "strong")
    wait(days=1)
    grade()
    assert exported(teacher, "csv")[1] == ",,,,ana,3.125,3.125"
    assert "<strong>3.125</strong> / 3.125" in ana.browser.get("/leagues/algorithms/course/").text


def test_more_than_full_marks_is_asked_about_first(teacher, ana, course):
    milestone = set_milestone(teacher, course)
    bonus = {"member": "ana", "points": 100, "reason": "Bonus"}
    assert "more than the milestone's 10" in teacher.send("post", route(milestone, "override/"), **bonus).text
    page = teacher.browser.get(f"{milestone.get_absolute_url()}students/{ana.user.pk}/")
    question = press(
        teacher.browser, page, "Set the points", **{"override-points": 12, "override-reason": "Bonus"}
    )
    assert results(ana, milestone) == {"ana": ("pending", None)}
    press(teacher.browser, question, "Set the points")
    assert results(ana, milestone) == {"ana": ("pending", 12)}
    assert (
        teacher.send("post", route(milestone, "override/"), **bonus, above_maximum=True).json()["points"]
        == 100
    )


def test_an_extension_holds_while_uploads_are_frozen(teacher, ana, boris, course, wait):
    milestone = set_milestone(teacher, course)
    teacher.send("patch", API, uploads_frozen=True)
    teacher.send("post", route(milestone, "extend/"), member="ana", until=in_days(2))
    assert [each.upload(league=course.slug).status_code for each in (ana, boris)] == [201, 400]
    wait(days=3)
    assert ana.upload(league=course.slug).status_code == 400
    assert Bot.objects.filter(owner=ana.user).count() == 1


def test_a_teammates_pin_does_not_displace_a_students_own(teacher, ana, boris, course, hand_in, wait):
    milestone, own, shared = set_milestone(teacher, course), hand_in(ana, "strong"), hand_in(boris, "weak")
    ana.send("post", "bots/join/", invitation=shared.bot.team_invitation)
    for person, version in ((ana, own), (boris, shared)):
        assert person.send("post", route(milestone, "pin/"), bot=version.bot_id, version=1).status_code == 200
    wait(days=1)
    grade()
    assert results(teacher, milestone) == {"ana": ("passed", 10), "boris": ("failed", 0)}


@pytest.mark.parametrize("for_all", [False, True])
def test_more_time_in_a_late_day_costs_no_try(teacher, ana, course, hand_in, wait, for_all):
    milestone = set_milestone(teacher, course, late_days=1, late_penalty=0.2)
    wait(hours=13)
    grade()
    hand_in(ana, "strong")
    hand_in(ana, "weak")
    if for_all:
        teacher.send("patch", route(milestone), due_at=in_days(2))
    else:
        teacher.send("post", route(milestone, "extend/"), member="ana", until=in_days(2))
    wait(days=4)
    grade()
    assert results(ana, milestone) == {"ana": ("passed", 10)}


def test_one_teams_extension_does_not_cut_anothers(teacher, ana, boris, course, hand_in):
    milestone, vera = set_milestone(teacher, course), Person("vera")
    vera.join(course)
    for founder, days in ((boris, 30), (vera, 12)):
        ana.send("post", "bots/join/", invitation=hand_in(founder, "ours").bot.team_invitation)
        body = {"member": founder.user.username, "until": in_days(days), "team": True}
        assert teacher.send("post", route(milestone, "extend/"), **body).status_code == 200
    ends = dict(milestone.results.values_list("user__username", "extended_to"))
    assert ends["ana"] == ends["boris"] > ends["vera"]


def test_a_student_who_was_staff_at_the_deadline_is_graded_on_return(teacher, ana, course, hand_in, wait):
    hand_in(ana, "strong")
    member = f"leagues/{course.slug}/members/{course.memberships.get(user=ana.user).pk}/"
    teacher.send("patch", member, role="assistant")
    milestone = set_milestone(teacher, course)
    wait(days=1)
    grade()
    teacher.send("patch", member, role="player")
    grade()
    assert results(ana, milestone) == {"ana": ("passed", 10)}
