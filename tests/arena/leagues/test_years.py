"""A league's staff, and archiving, copying and deleting it."""

import pytest
from django.apps import apps

from arena.bots.models import Bot
from arena.leagues.models import League
from arena.matches.models import Match
from arena.roster.models import Student
from arena.similarity.models import BaseFile, SimilarityReport
from tests.arena.conftest import Person
from tests.arena.grades.terms import grade, results, route, send_class_list, set_milestone
from tests.arena.helpers.results import claimed, finish, tick
from tests.arena.helpers.steps import advance_closing_runs
from tests.arena.tournaments.cups import Cup

API = "leagues/algorithms/"


def test_only_the_owner_can_give_up_the_league(teacher, course, ana):
    owner, other = (course.memberships.get(user=each.user).pk for each in (teacher, ana))
    teacher.send("patch", f"{API}members/{other}/", role="organiser")
    attempts = [
        ana.send("patch", f"{API}members/{owner}/", role="player"),
        ana.send("patch", f"{API}members/{other}/", role="owner"),
        ana.send("delete", f"{API}members/{owner}/"),
        ana.browser.post("/leagues/algorithms/delete/", {"typed_name": "Algorithms"}),
    ]
    assert [each.status_code for each in attempts] == [403] * 4
    teacher.send("patch", f"{API}members/{other}/", role="owner")
    assert ana.send("delete", f"{API}members/{owner}/").status_code == 204
    assert [(act["by"], act["text"]) for act in ana.send("get", f"{API}log/").json()["results"][:3]] == [
        ("ana", "Removed them from the league."),
        ("teacher", "Handed the league over to them."),
        ("teacher", "Made them an organiser."),
    ]


def test_an_archived_league_is_read_only_at_rest_and_out_of_the_menus(teacher, ana, course, hand_in, wait):
    milestone, bot = set_milestone(teacher, course), hand_in(ana, "strong").bot
    assert "not graded yet" in teacher.send("post", f"{API}archive/").text
    wait(days=1)
    grade()
    assert teacher.send("post", f"{API}archive/").status_code == 204
    attempts = [
        ana.upload(league=course.slug),
        ana.send("patch", f"bots/{bot.pk}/", retired=True),
        ana.match(bot, course.bots.get(name="greedy")),
        Person("late").send("post", "leagues/join/", invitation=course.invitation),
        teacher.send("patch", API, name="Other"),
        teacher.send("post", route(milestone, "override/"), member="ana", points=1, reason="No"),
        teacher.send(
            "post",
            "tournaments/",
            league=course.slug,
            name="Cup",
            format="swiss",
            starts_at="2097-01-01T12:00",
        ),
        send_class_list(teacher, course, "Index\n7\n"),
    ]
    assert ["archived" in each.text and each.status_code == 400 for each in attempts] == [True] * len(
        attempts
    )
    tick()
    assert not course.matches.filter(kind="ladder").exists()
    assert results(ana, milestone) == {"ana": ("passed", 10)}
    assert 'href="/leagues/algorithms/"' not in ana.browser.get("/learn/").text
    teacher.send("delete", f"{API}archive/")
    assert 'href="/leagues/algorithms/"' in ana.browser.get("/learn/").text
    assert ana.upload(league=course.slug).status_code == 201


def test_a_copy_has_shifted_dates_new_deals_and_no_people(teacher, ana, course, hand_in):
    hand_in(ana, "mine")
    send_class_list(teacher, course, "Index\n7\n")
    terms = {
        "due_at": "2097-03-20T23:59",
        "zone": "Europe/Belgrade",
        "opponent": hand_in(teacher, "model").bot_id,
    }
    old = set_milestone(teacher, course, **terms)
    cup = Cup(teacher, league=course.slug, starts_at="2097-06-01T18:00Z")
    teacher.send("post", f"{API}gradebook-columns/", name="Final", tournament=cup.id, by_place=[5])
    made = League.objects.get(slug=teacher.send("post", f"{API}copy/", name="Next", weeks=4).json()["slug"])
    new = made.milestones.get()
    assert new.due_at.isoformat() == "2097-04-17T21:59:00+00:00"  # the same hour, in summer time
    assert new.current_deals.seed != old.current_deals.seed
    assert (new.opponent.league, new.opponent.name, new.opponent.is_reference) == (made, "model", True)
    assert made.gradebook_columns.get().tournament.starts_at.isoformat() == "2097-06-29T18:00:00+00:00"
    assert [each.user for each in made.memberships.all()] == [teacher.user]
    assert (made.roster.count(), made.bots.exclude(owner=None).count()) == (0, 1)
    assert made.invitation != course.invitation


def test_deleting_needs_the_name_and_leaves_nothing(teacher, ana, boris, course, hand_in, wait):
    send_class_list(teacher, course, "Index\n7\n")
    set_milestone(teacher, course)
    cup = Cup(teacher, [hand_in(ana, "strong").bot, hand_in(boris, "weak").bot], league=course.slug)
    cup.play_on()
    teacher.send("post", f"{API}gradebook-columns/", name="Final", tournament=cup.id, by_place=[5])
    wait(days=1)
    grade()
    teacher.browser.post("/leagues/algorithms/delete/", {"typed_name": "algo"})
    assert ana.send("get", API).status_code == 200
    teacher.browser.post("/leagues/algorithms/delete/", {"typed_name": "Algorithms"})
    assert ana.send("get", API).status_code == teacher.send("get", API).status_code == 404
    for _ in range(3):
        tick()
    assert not League.objects.filter(pk=course.pk).exists()
    assert not Match.objects.exclude(kind="ladder").exists()
    models = [*apps.get_app_config("courses").get_models(), Student, SimilarityReport, BaseFile]
    assert [model for model in models if model.objects.exists()] == []
    assert Bot.objects.filter(league__slug="basic", active_version__isnull=False).count() == 4


def test_a_copy_names_what_it_leaves_out_and_shares_no_invitation(teacher, ana, boris, course, hand_in):
    cup = Cup(
        teacher, [hand_in(ana, "strong").bot, hand_in(boris, "weak").bot], league=course.slug, name="Old"
    )
    cup.play_on()
    teacher.send("patch", API, uploads_frozen=True)
    run = teacher.send("post", f"{API}closing-runs/", games=8).json()["id"]
    teacher.send("post", f"{API}gradebook-columns/", name="Run", closing_run=run, by_place=[5])
    League.objects.filter(pk=course.pk).update(assistant_invitation="secret", refuses_copies=False)
    made = teacher.send("post", f"{API}copy/", name="Next", weeks=0).json()
    assert (made["left_out"], made["refuses_copies"]) == (["Old", "Run"], True)
    assert League.objects.get(slug=made["slug"]).assistant_invitation == ""
    page = teacher.browser.post("/leagues/algorithms/years/", {"name": "Third", "weeks": 0}, follow=True)
    assert "Left out of the copy: Old, Run." in page.text


@pytest.mark.parametrize("act", ["closing-runs/{run}/cancel/", "archive/"])
def test_a_closing_run_with_only_failed_matches_left_holds_nothing_up(teacher, ana, course, hand_in, act):
    hand_in(ana, "strong")
    teacher.send("patch", API, uploads_frozen=True)
    run = teacher.send("post", f"{API}closing-runs/", games=8).json()["id"]
    assert "being played" in teacher.send("post", f"{API}archive/").text
    finish(claimed(Match.objects.first()), 8)
    while Match.objects.filter(status="queued").update(status="failed"):
        advance_closing_runs()
    assert teacher.send("post", API + act.format(run=run)).status_code in (200, 204)
    assert teacher.send("post", f"{API}archive/").status_code == 204
    progress = teacher.send("get", f"{API}closing-runs/{run}/").json()["progress"]
    assert (progress["status"], progress["played"]) == ("cancelled", 1)
