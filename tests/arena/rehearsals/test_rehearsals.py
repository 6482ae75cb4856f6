"""A rehearsal with made-up results. tests/end_to_end/test_demo.py plays real matches."""

from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core import mail
from django.db import IntegrityError, transaction
from django.test import Client

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.jobs.steps import Pace, Step, run_steps
from arena.leagues.models import League
from arena.privacy.league_deletion import clear_deleted_leagues
from arena.rehearsals import making
from arena.rehearsals.models import Rehearsal
from arena.series.selectors import usual_times
from arena.similarity.models import SimilarityReport
from tests.arena.conftest import Person, check_once
from tests.arena.evenings.evenings import Night
from tests.arena.grades.conftest import course, wait  # noqa: F401
from tests.arena.grades.terms import add_marks_column, give_mark, grade, in_days, set_milestone
from tests.arena.helpers.browsing import press
from tests.arena.tournaments.cups import Cup

GOOD = ("strong", "late", "team", "copied")


def rehearse(organiser, league):
    made = organiser.send("post", f"leagues/{league.slug}/rehearsal/")
    assert made.status_code == 201, made.text
    return League.objects.get(slug=made.json()["league"])


@pytest.mark.slow
def test_a_term_is_rehearsed_from_its_first_deadline_to_its_deletion(teacher, course, worker, wait, settings):  # noqa: F811
    settings.SENDS_EMAIL = True
    teacher.user.emailaddress_set.create(email="teacher@faculty.example", verified=True)
    teacher.send("patch", f"leagues/{course.slug}/", languages=["java"], uploads_an_hour=1)
    teacher.send("patch", f"leagues/{course.slug}/page/", terms="No copying.", needs_approval=True)
    for name, days in (("First", 1), ("Second", 10)):
        set_milestone(
            teacher, course, name=name, due_at=in_days(days), late_days=1, late_penalty=0.2, games=2
        )
    Cup(teacher, league=course.slug, starts_at=in_days(20))
    wait(days=3, down=True)  # the term is under way
    before = list(course.milestones.values_list("due_at"))
    copy = rehearse(teacher, course)
    page = f"/leagues/{copy.slug}/rehearsal/"
    assert "being checked: 9" in teacher.browser.get(page).text
    with patch("arena.bots.checking.check", check_once):
        worker.check_all()

    stale = teacher.browser.get(page)
    for _ in range(4):
        press(teacher.browser, teacher.browser.get(page), "Move past the next deadline")
        with patch("arena.bots.checking.check", check_once):
            worker.check_all()
        grade(lambda version: version.bot.name in GOOD or version.number == 2)
    press(teacher.browser, stale, "Move past the next deadline")
    assert "has moved on meanwhile" in teacher.browser.get(page).text
    rows = teacher.send("get", f"leagues/{copy.slug}/gradebook/").json()["results"]
    grades = {
        row["name"].split()[1]: tuple((each["status"], each["points"]) for each in row["grades"])
        for row in rows
    }
    assert grades == {
        **dict.fromkeys(["strong", "team", "teammate", "copied", "improved"], (("passed", 10),) * 2),
        **dict.fromkeys(["weak", "average", "starter"], (("failed", 0),) * 2),
        **dict.fromkeys(["idle", "absent"], (("missing", 0),) * 2),
        "late": (("passed", 8),) * 2,
        "broken": (("rejected", 0),) * 2,
    }
    worker.do_all(SimilarityReport)
    groups = SimilarityReport.objects.filter(league=copy).first().groups
    similar = [{Bot.objects.get(versions=each[0]).name for each in group} for group in groups]
    assert similar == [{"strong", "copied"}]

    teacher.send("post", f"leagues/{copy.slug}/rehearsal/advance/")
    wait(seconds=1)
    assert (copy.tournaments.get().status, copy.tournaments.get().size) == ("running", 8)
    run_steps(Pace.MAIL)
    assert copy.notices.exists()
    assert mail.outbox == []
    assert list(course.milestones.values_list("due_at")) == before

    assert teacher.send("delete", f"leagues/{course.slug}/rehearsal/").status_code == 204
    while League.objects.filter(pk=copy.pk).exists():
        clear_deleted_leagues()
    Step.for_each(making.samples_without_a_league, making.delete_sample).run()
    assert sorted(User.objects.values_list("username", flat=True)) == ["ana", "boris", "teacher"]


def test_later_dates_of_a_series_and_evenings_move_with_the_rest(teacher, course):  # noqa: F811
    set_milestone(teacher, course, due_at=in_days(3))
    Cup(teacher, league=course.slug, starts_at=in_days(4), repeat="weekly", round_gap=60)
    Night(teacher, course.slug, opens_at=in_days(5), closes_at=in_days(6))
    copy = rehearse(teacher, course)
    assert teacher.send("post", f"leagues/{copy.slug}/rehearsal/advance/").status_code == 200
    series, due_at = copy.series.get(), copy.milestones.get().due_at
    dates = usual_times(series, series.first_number + 1)[0], copy.evenings.get(day=None).starts_at
    assert [round((at - due_at) / timedelta(days=1)) for at in dates] == [8, 2]
    assert series.settings["round_gap"] == 0


def test_only_its_organisers_see_the_site_as_its_students_and_nobody_signs_in_as_one(teacher, ana, course):  # noqa: F811
    add_marks_column(teacher, course)
    copy = rehearse(teacher, course)
    assert teacher.send("post", f"leagues/{course.slug}/rehearsal/").status_code == 400
    assert teacher.send("patch", f"leagues/{copy.slug}/", is_public=True).status_code == 400
    assert ana.send("post", "leagues/join/", invitation=copy.invitation).status_code == 400
    late, course_page = Rehearsal.objects.get().samples.get(part="late").user, f"/leagues/{copy.slug}/course/"
    give_mark(teacher, copy.gradebook_columns.get(), "Sample: late", 3, "Not published yet")

    for outsider in (ana, Person("colleague", organiser=True)):
        assert outsider.browser.post("/rehearsals/view-as/", {"sample": late.pk}).status_code == 404
        outsider.browser.cookies["viewing-as"] = str(late.pk)
        assert outsider.browser.get(course_page).status_code == 404
    assert teacher.browser.post("/rehearsals/view-as/", {"sample": ana.user.pk}).status_code == 404
    teacher.browser.cookies["viewing-as"] = str(ana.user.pk)
    assert teacher.browser.get("/api/v1/me/").json()["username"] == "teacher"

    seen = teacher.browser.post("/rehearsals/view-as/", {"sample": late.pk}, follow=True)
    assert (seen.context["student"].name, "Not published yet" in seen.text) == ("Sample: late", False)
    assert teacher.browser.get("/api/v1/me/").json()["username"] == late.username
    refused = teacher.browser.get(f"/leagues/{copy.slug}/gradebook/")
    assert (refused.status_code, "Stop viewing" in refused.text) == (403, True)
    for path in ("/accounts/", "/api/v1/tokens/", "/accounts/password/set/"):
        assert teacher.browser.post(path, {"name": "mine"}).status_code == 403
    assert press(teacher.browser, seen, "Stop viewing").url == f"/leagues/{copy.slug}/rehearsal/"
    assert teacher.browser.get(f"/leagues/{copy.slug}/gradebook/").status_code == 200

    late.set_password("sedmica-i-trojka")
    late.save()
    browser = Client()
    browser.post("/accounts/login/", {"login": late.username, "password": "sedmica-i-trojka"})
    assert "_auth_user_id" not in browser.session
    with pytest.raises(IntegrityError), transaction.atomic():
        User.objects.filter(pk=late.pk).update(is_active=True)
