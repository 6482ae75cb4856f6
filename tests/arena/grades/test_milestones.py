import hashlib
from datetime import timedelta

import icalendar
import pytest
from django.utils import timezone
from scipy.stats import betabinom, binom

from arena.bots.models import Check, Version
from arena.grades.milestones.chances import chance_after_practice, chance_of_passing
from arena.grades.milestones.selectors import next_deadline
from arena.leagues.models import Notice
from arena.matches.models import Batch, Match
from arena.translation.phrases import say
from tests.arena.conftest import Person
from tests.arena.grades.terms import grade, in_days, results, route, set_milestone
from tests.arena.helpers.results import claimed, finish
from tests.arena.helpers.steps import advance_batches, advance_milestones
from tests.bots import FIRST_OPTION


def told(person):
    return [say(each.text) for each in Notice.objects.filter(user=person.user).order_by("pk")]


def seeds_of(bot_name):
    matches = Match.objects.filter(kind="milestone", participants__bot__name=bot_name)
    return list(matches.order_by("pk").values_list("seed", flat=True))


def test_it_grades_itself_at_the_deadline_and_says_why(teacher, ana, boris, course, hand_in, wait):
    absent, broken, cheat = Person("absent"), Person("broken"), Person("cheat")
    for person in (absent, broken, cheat):
        person.join(course)
    milestone = set_milestone(teacher, course)
    for person, name in ((ana, "strong"), (boris, "weak"), (teacher, "strong model")):
        hand_in(person, name)
    Version.objects.filter(pk=hand_in(broken, "strong but broken").pk).update(status="rejected")
    teacher.send("patch", f"bots/{hand_in(cheat, 'strong copy').bot_id}/", disqualified=True)
    grade()
    assert set(results(teacher, milestone).values()) == {("pending", None)}
    assert not Match.objects.exists()
    wait(days=1)
    hand_in(boris, "strong but late")
    grade()
    assert results(teacher, milestone) == {
        "ana": ("passed", 10),
        "boris": ("failed", 0),
        "absent": ("missing", 0),
        "broken": ("rejected", 0),
        "cheat": ("disqualified", 0),
    }
    assert results(ana, milestone) == {"ana": ("passed", 10)}
    assert told(ana) == ["Passed. Points: 10."]


def test_play_stops_once_the_outcome_is_certain(teacher, ana, boris, course, hand_in, wait):
    milestone = set_milestone(teacher, course, games=160, win_share=0.75)
    hand_in(ana, "strong")
    hand_in(boris, "weak")
    wait(days=1)
    grade()
    assert dict(milestone.trials.values_list("version__bot__name", "played")) == {"strong": 120, "weak": 48}
    assert Match.objects.count() == (120 + 48) // 8
    assert seeds_of("weak") == seeds_of("strong")[:6]


@pytest.mark.parametrize(("wins", "status"), [(5, "passed"), (4, "failed")])
def test_reaching_the_share_exactly_passes(teacher, ana, course, hand_in, wait, wins, status):
    milestone = set_milestone(teacher, course, games=8, win_share=0.625)
    hand_in(ana, "mine")
    wait(days=1)
    advance_milestones()
    finish(claimed(Match.objects.get()), wins)
    grade()
    assert results(ana, milestone)["ana"][0] == status


@pytest.mark.slow
def test_equal_bots_get_equal_grades_and_a_receipt(teacher, ana, boris, course, worker, wait):
    milestone = set_milestone(teacher, course, games=4)
    worker.ready(ana, FIRST_OPTION, league=course.slug)
    worker.ready(boris, FIRST_OPTION + "# the same play\n", league=course.slug)
    wait(days=1)
    advance_milestones()
    worker.play_all()
    grade()
    rows = teacher.send("get", route(milestone, "results/")).json()["results"]
    assert rows[0]["status"] == rows[1]["status"] != "pending"
    (first,), (second,) = (row["attempts"] for row in rows)
    assert (first["games"], first["wins"]) == (second["games"], second["wins"])
    assert first["sha256"] == hashlib.sha256(FIRST_OPTION.encode()).hexdigest()


def test_a_pinned_version_counts_for_the_whole_team(teacher, ana, boris, course, hand_in, wait):
    milestone, bot = set_milestone(teacher, course), hand_in(ana, "strong").bot
    bot.teammates.add(boris.user)
    hand_in(boris, "weak")
    assert ana.send("post", route(milestone, "pin/"), bot=bot.pk, version=1).status_code == 200
    wait(days=1)
    assert "deadline has passed" in ana.send("post", route(milestone, "pin/"), version=None).text
    grade()
    assert set(results(teacher, milestone).values()) == {("passed", 10)}
    assert milestone.trials.count() == 1


def test_late_days_cost_points_but_a_later_upload_never_does(teacher, ana, boris, course, hand_in, wait):
    milestone = set_milestone(teacher, course, late_days=2, late_penalty=0.15)
    hand_in(ana, "strong")
    hand_in(boris, "weak")
    wait(days=2)
    hand_in(ana, "weak second thought")
    hand_in(boris, "strong at last")
    grade()
    assert results(teacher, milestone) == {"ana": ("passed", 10), "boris": ("pending", None)}
    wait(days=1)
    grade()
    assert results(teacher, milestone) == {"ana": ("passed", 10), "boris": ("passed", 7)}


def test_an_extension_and_an_override_are_logged_and_told(
    teacher, assistant, ana, boris, course, hand_in, wait
):
    milestone, bot = set_milestone(teacher, course), hand_in(ana, "weak").bot
    bot.teammates.add(boris.user)
    wait(days=1)
    grade()
    assistant.send(
        "post", route(milestone, "extend/"), member="ana", until=in_days(1), team=True, reason="Flu"
    )
    assert set(results(teacher, milestone).values()) == {("pending", None)}
    hand_in(ana, "strong")
    wait(days=2)
    grade()
    assert told(ana)[-1] == "The points for Beat greedy went from 0 to 10."
    assert assistant.send("post", route(milestone, "override/"), member="boris", points=4).status_code == 400
    assistant.send("post", route(milestone, "override/"), member="boris", points=4, reason="Oral exam")
    assert results(teacher, milestone) == {"ana": ("passed", 10), "boris": ("failed", 4)}
    log = teacher.send("get", "leagues/algorithms/log/").json()["results"]
    assert [(act["by"], act["about"], act["reason"]) for act in log[:4]] == [
        ("assistant", "boris", "Oral exam"),
        (None, "ana", ""),
        ("assistant", "boris", "Flu"),
        ("assistant", "ana", "Flu"),
    ]


def test_the_deals_stay_closed_until_released_and_more_time_gets_new_ones(
    teacher, ana, boris, course, hand_in, wait
):
    milestone = set_milestone(teacher, course)
    promised = ana.send("get", route(milestone)).json()["seed_hash"]
    hand_in(ana, "weak")
    teacher.send("post", route(milestone, "extend/"), member="boris", until=in_days(3))
    wait(days=1)
    grade()
    paths = [f"matches/{Match.objects.first().pk}/{part}" for part in ("", "record/", "logs/")]
    assert "can be released after" in teacher.send("post", route(milestone, "release/")).text
    assert [ana.send("get", path).status_code for path in paths] == [404] * 3
    assert ana.send("get", route(milestone)).json()["seed"] is None
    wait(days=3)
    grade()
    seed = teacher.send("post", route(milestone, "release/")).json()["seed"]
    assert hashlib.sha256(seed.encode()).hexdigest() == promised
    assert seeds_of("weak")[0] == hashlib.sha256(f"{seed}/0".encode()).hexdigest()
    assert [ana.send("get", path).status_code for path in paths] == [200] * 3
    assert boris.send("get", paths[1]).status_code == 404

    teacher.send("post", route(milestone, "extend/"), member="boris", until=in_days(1))
    assert ana.send("get", route(milestone)).json()["seed_hash"] != promised
    hand_in(boris, "strong")
    wait(days=2)
    grade()
    assert results(boris, milestone) == {"boris": ("passed", 10)}
    assert set(seeds_of("strong")).isdisjoint(seeds_of("weak"))


def test_practice_has_fresh_deals_a_quota_and_a_chance(teacher, ana, course, hand_in, wait):
    milestone = set_milestone(teacher, course, due_at=in_days(5), practices_a_day=2)
    practice = route(milestone, "practice/")
    assert "Upload a bot first" in ana.send("post", practice).text
    hand_in(ana, "strong")
    assert ana.send("post", practice).json()["practising"]
    assert "being played already" in ana.send("post", practice).text
    grade()
    ana.send("post", practice)
    grade()
    outlook = ana.send("get", practice).json()
    assert (outlook["wins"], outlook["games"], outlook["practices_left"]) == (32, 32, 0)
    assert outlook["chance"] == pytest.approx(betabinom.sf(7, 16, 33, 1))
    assert len(set(Match.objects.values_list("seed", flat=True))) == 4
    assert ana.send("post", practice).status_code == 429
    wait(days=1.1)
    assert ana.send("post", practice).status_code == 200
    assert results(ana, milestone) == {"ana": ("pending", None)}


@pytest.mark.parametrize(("games", "needed"), [(8, 4), (200, 120), (2000, 1100.5)])
def test_the_chances_agree_with_scipy(games, needed):
    below = -(-needed // 1) - 1
    assert chance_of_passing(0.55, games, needed) == pytest.approx(binom.sf(below, games, 0.55))
    assert chance_after_practice(60, 100, games, needed) == pytest.approx(betabinom.sf(below, games, 61, 41))


def test_the_form_shows_how_luck_falls_and_reads_the_organisers_zone(teacher, course):
    terms = {"opponent": course.bots.get(name="greedy").pk, "games": 199, "win_share": 60}
    forecast = teacher.browser.get("/leagues/algorithms/milestones/forecast/", terms).context["forecast"]
    assert forecast[:2] == (200, 120)
    assert forecast[2:4] == pytest.approx([binom.sf(119, 200, 0.65), binom.sf(119, 200, 0.55)])
    assert forecast.longest > timedelta()
    milestone = set_milestone(teacher, course, due_at="2097-04-15T23:59", zone="Europe/Belgrade")
    assert milestone.due_at.isoformat() == "2097-04-15T21:59:00+00:00"


def test_a_match_that_the_machine_failed_is_played_again(teacher, ana, course, hand_in, wait):
    milestone = set_milestone(teacher, course)
    hand_in(ana, "strong")
    wait(days=1)
    advance_milestones()
    Match.objects.update(status="failed", ended_at=timezone.now())
    grade()
    assert results(ana, milestone) == {"ana": ("pending", None)}
    wait(minutes=2)
    grade()
    assert results(ana, milestone) == {"ana": ("passed", 10)}


def test_an_upload_whose_check_the_machine_failed_still_counts(teacher, ana, course, worker, wait):
    milestone = set_milestone(teacher, course)
    ana.upload(name="strong", league=course.slug)
    Check.objects.update(status="failed", ended_at=timezone.now())
    Version.objects.filter(bot__owner=ana.user).update(status="rejected")
    wait(days=1)
    grade()
    assert results(ana, milestone) == {"ana": ("pending", None)}
    worker.check_all()
    grade()
    assert results(ana, milestone) == {"ana": ("passed", 10)}


def test_only_those_with_nothing_in_are_reminded_and_only_once(teacher, ana, boris, course, hand_in, wait):
    set_milestone(teacher, course, due_at=in_days(3))
    hand_in(ana, "weak")
    grade()
    assert told(boris) == []
    wait(days=2.1)
    grade()
    assert (told(ana), ["not submitted a working bot" in each for each in told(boris)]) == ([], [True])


def test_a_students_calendar_and_next_deadline_follow_their_extension(teacher, ana, boris, course):
    milestone = set_milestone(teacher, course, due_at="2097-04-15T12:00Z")
    teacher.send("post", route(milestone, "extend/"), member="ana", until="2097-04-20T12:00Z")
    for person, day in ((ana, 20), (boris, 15)):
        feed = icalendar.Calendar.from_ical(person.browser.get("/leagues/algorithms/tournaments.ics").content)
        assert [event.start.day for event in feed.events] == [next_deadline(person.user).at.day] == [day]


def test_settled_grades_never_change_in_silence(teacher, ana, course, hand_in, wait):
    milestone, bot = set_milestone(teacher, course), hand_in(ana, "strong").bot
    wait(days=1)
    grade()
    assert "Grading has begun" in teacher.send("patch", route(milestone), win_share=0.9).text
    teacher.send("patch", f"bots/{bot.pk}/", disqualified=True)
    grade()
    assert results(ana, milestone) == {"ana": ("passed", 10)}
    teacher.send("patch", route(milestone), points=12)
    teacher.send("post", route(milestone, "regrade/"), member="ana")
    grade()
    assert results(ana, milestone) == {"ana": ("disqualified", 0)}
    assert told(ana)[-2:] == [
        f"The points for Beat greedy went from {change}." for change in ("10 to 12", "12 to 0")
    ]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("win_share", 1.5),
        ("games", 0),
        ("points", "NaN"),
        ("opponent", 987654),
        ("zone", "Mars"),
        ("name", " "),
    ],
)
def test_bad_terms_are_refused_by_name(teacher, course, field, value):
    answer = teacher.send("patch", route(set_milestone(teacher, course)), **{field: value})
    assert (answer.status_code, field in answer.json()) == (400, True)


def test_a_students_bot_cannot_be_the_opponent_but_a_lecturers_becomes_a_reference(
    teacher, ana, course, hand_in
):
    milestone, model = set_milestone(teacher, course), hand_in(teacher, "model").bot
    assert teacher.send("patch", route(milestone), opponent=hand_in(ana, "mine").bot_id).status_code == 400
    assert teacher.send("patch", route(milestone), opponent=model.pk).json()["opponent"] == model.pk
    assert "stays private" in teacher.send("patch", f"bots/{model.pk}/", source_is_public=True).text


def test_deleting_a_milestone_leaves_no_match_waiting(
    teacher, ana, boris, course, hand_in, wait, monkeypatch
):
    monkeypatch.setattr("arena.matches.batches.running._MAX_DELETED_AT_A_TIME", 1)
    milestone = set_milestone(teacher, course, games=64)
    for student in (ana, boris):
        hand_in(student, "mine")
    wait(days=1)
    advance_milestones()
    assert Match.objects.count() == 4
    assert teacher.send("delete", route(milestone)).status_code == 204
    advance_batches()
    assert (Match.objects.count(), Batch.objects.exclude(wake_at=None).count()) == (0, 0)


def test_a_practice_that_the_machine_spoiled_is_left_alone(teacher, ana, course, hand_in, wait):
    hand_in(ana, "mine")
    ana.send("post", route(set_milestone(teacher, course, games=64), "practice/"))
    Match.objects.update(status="failed", ended_at=timezone.now())
    wait(minutes=5)
    advance_batches()
    assert list(Batch.objects.values_list("wake_at", "unqueued")) == [(None, 0)]
