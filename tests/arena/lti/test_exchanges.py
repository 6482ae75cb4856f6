"""The class list follows the course's, and grades reach its gradebook."""

import itertools
from unittest.mock import Mock

import pytest

from arena.accounts.models import User
from arena.grades.gradebook import table
from arena.lti import scores, selectors
from arena.lti.models import Course, Identity, SigningKey
from arena.lti.views import members
from tests.arena.grades.terms import (
    add_marks_column,
    give_mark,
    grade,
    in_days,
    route,
    send_class_list,
    set_milestone,
)
from tests.arena.helpers.browsing import press
from tests.arena.helpers.launches import answer, connect, exchange, launch, link, trust_the_present_key
from tests.learning_platform import INSTRUCTOR, Participant


class Term:
    def __init__(self, teacher, league, worker, wait):
        self.teacher, self.league, self.worker, self.wait = teacher, league, worker, wait
        self.api = f"leagues/{league.slug}/"

    def exchange(self, seconds=2):
        self.wait(seconds=seconds)
        exchange(self.worker)

    def read_the_list(self):
        assert self.teacher.send("post", f"{self.api}platform/").status_code == 202
        self.exchange()

    def deliveries(self, column=0):
        rows = self.teacher.send("get", f"{self.api}gradebook/").json()["results"]
        return {
            row["name"] or row["member"]: (row["grades"][column]["delivery"] or {}).get("text")
            for row in rows
        }

    def publish(self, column, published=True):
        self.teacher.send("patch", f"{self.api}gradebook-columns/{column.pk}/", published=published)


@pytest.fixture
def term(platform, teacher, ana, course, worker, wait):
    """Ana has an account, Vera and Ivo have none, and Boris plays without being in the course."""
    connect(platform, teacher, course)
    names = {"a": "Ana Ilić", "v": "Vera Zec", "i": "Ivo Lukić"}
    platform.people |= {subject: Participant(name, student_id=subject) for subject, name in names.items()}
    link(platform, ana, "a")
    exchange(worker)
    return Term(teacher, course, worker, wait)


@pytest.mark.parametrize("platform", ["moodle", "canvas"], indirect=True)
def test_only_settled_grades_are_sent_and_each_change_is_sent_again(
    platform, term, teacher, ana, course, hand_in
):
    milestone = set_milestone(teacher, course)
    hand_in(ana, "strong")
    term.exchange(1000)
    assert (platform.columns, set(term.deliveries().values())) == ({}, {None})
    term.wait(days=1)
    grade()
    assert term.deliveries()["Ana Ilić"] == "on its way"
    term.exchange()
    assert platform.gradebook() == {"Beat greedy": {"a": 10, "v": 0, "i": 0}}
    assert term.deliveries() == {
        **dict.fromkeys(["Ana Ilić", "Ivo Lukić", "Vera Zec"], "arrived"),
        "boris": "not sent: not linked to anyone in the course",
    }
    term.exchange(1000)
    assert len(platform.scores_received) == 3

    for points in (4, 7.5):  # the second comes within the first one's second
        teacher.send("post", route(milestone, "override/"), member="ana", points=points, reason="Oral")
        term.exchange(0)
    term.exchange()
    assert platform.gradebook()["Beat greedy"]["a"] == 7.5
    assert [each["scoreGiven"] for each in platform.scores_received[3:]] == [4, 7.5]

    teacher.send("patch", route(milestone), name="First", points=20)
    term.exchange()
    assert platform.gradebook() == {"First": {"a": 7.5, "v": 0, "i": 0}}
    teacher.send("patch", route(milestone), late_days=5)
    term.exchange()
    assert platform.gradebook() == {"First": {"a": 7.5}}
    teacher.send("delete", route(milestone))
    term.exchange()
    assert platform.gradebook() == {"First": {}}


def test_an_outage_or_a_lost_answer_loses_no_grade_and_doubles_no_column(platform, term, teacher, course):
    for name in ("Quiz", "Essay"):  # so that ours is on a later page
        platform.add_column({"label": name, "scoreMaximum": 1})
    column = add_marks_column(teacher, course)
    give_mark(teacher, column, "Vera Zec", "7,5", "Well argued")
    term.exchange(1000)
    assert ("Report" in platform.gradebook(), term.deliveries()["Vera Zec"]) == (
        False,
        "not sent: not published",
    )

    platform.is_down = True
    term.publish(column)
    term.exchange()
    assert "answered 503" in term.deliveries()["Vera Zec"]
    assert "Grades are waiting" in teacher.browser.get(f"/leagues/{course.slug}/manage/").text
    term.exchange(3 * 24 * 3600)
    assert course.roster.enrolled().count() == 3
    platform.is_down, platform.loses_answers = False, True
    term.exchange(60)
    term.exchange(60)
    assert platform.gradebook()["Report"] == {"v": 7.5}
    assert term.deliveries()["Vera Zec"] != "arrived"
    platform.loses_answers = False
    teacher.send("post", f"{term.api}archive/")
    term.exchange(60)
    assert (len(platform.columns), term.deliveries()["Vera Zec"]) == (3, "arrived")
    assert platform.scores_received[-1]["comment"] == "Well argued"
    teacher.send("delete", f"{term.api}archive/")

    del platform.columns["3"]  # as a lecturer might
    give_mark(teacher, column, "Ana Ilić", 0)
    term.exchange()
    term.exchange(10)
    assert platform.gradebook()["Report"] == {"v": 7.5, "a": 0}
    term.publish(column, False)
    term.exchange()
    assert platform.gradebook()["Report"] == {}


@pytest.mark.parametrize("platform", ["canvas"], indirect=True)
def test_a_student_who_leaves_is_dropped_and_keeps_their_grades(platform, term, teacher, boris, course):
    column = add_marks_column(teacher, course, published=True)
    platform.people["a"].roles = (INSTRUCTOR,)
    for name in ("Ana Ilić", "Vera Zec"):
        give_mark(teacher, column, name, 9)
    term.exchange()
    assert platform.gradebook() == {"Report": {"v": 9}}
    assert "422. User not found in course or is not a student" in term.deliveries()["Ana Ilić"]

    ana = platform.people.pop("a")
    platform.people["v"].status, platform.people["b"] = "Inactive", Participant("Boris Jović")
    term.read_the_list()
    assert [each.name for each in course.roster.enrolled()] == ["Boris Jović", "Ivo Lukić"]
    assert term.deliveries()["Ana Ilić"] == "not sent: no longer a student of the course"

    give_mark(teacher, column, "Boris Jović", 3)
    link(platform, boris, "b")
    ana.roles, platform.people["v"].status = Participant.roles, "Active"
    platform.people["a"] = ana
    term.read_the_list()
    assert platform.gradebook() == {"Report": {"a": 9, "v": 9, "b": 3}}
    assert [each.member for each in course.roster.enrolled()] == ["ana", "boris", None, None]

    platform.people.clear()
    term.read_the_list()
    status = teacher.send("get", f"{term.api}platform/").json()
    assert (status["students"], status["arrived"], status["owed"]) == (4, 3, 0)
    assert status["problems"] == [
        "The class list is not up to date. The platform lists nobody, so the class list was kept."
    ]


def test_erasing_a_student_reaches_what_was_logged_about_a_row_that_was_merged_into_theirs(
    platform, term, teacher, boris, course
):
    send_class_list(teacher, course, "ID,Name\n9,Boris Jović\n")
    row = course.roster.get(student_id="9")
    boris.browser.post(row.invitation_path)
    platform.people["b"] = Participant("Bora Jović")
    term.read_the_list()
    give_mark(teacher, add_marks_column(teacher, course), "Bora Jović", 3)
    link(platform, boris, "b")
    assert "Bora" in teacher.send("get", f"{term.api}log/").text
    for act in ("remove", "erase"):
        teacher.browser.post(f"/leagues/{course.slug}/roster/{row.pk}/", {"act": act})
    assert "Bora" not in teacher.send("get", f"{term.api}log/").text


def test_a_new_key_delays_grades_and_a_disconnected_league_sends_none(platform, term, teacher, course):
    column, old = add_marks_column(teacher, course, published=True), SigningKey.objects.get().private_pem
    User.objects.filter(pk=teacher.user.pk).update(is_staff=True)
    teacher.browser.post("/lti/platforms/", {"act": "replace_key"})
    assert SigningKey.objects.get().private_pem != old
    give_mark(teacher, column, "Ana Ilić", 9)
    term.exchange()
    assert "does not let the site in" in term.deliveries()["Ana Ilić"]
    trust_the_present_key(platform)
    term.exchange(10)
    assert platform.gradebook() == {"Report": {"a": 9}}

    platform.scores.clear()
    teacher.send("post", f"{term.api}platform/", send_all_again=True)
    term.exchange()
    assert platform.gradebook() == {"Report": {"a": 9}}
    assert teacher.send("delete", f"{term.api}platform/").status_code == 204
    give_mark(teacher, column, "Ana Ilić", 1)
    term.exchange(1000)
    assert (platform.gradebook(), Course.objects.count(), course.roster.count()) == (
        {"Report": {"a": 9}},
        0,
        3,
    )


def test_no_zero_is_sent_for_a_student_who_may_have_played_before_the_course_was_connected(
    platform, term, teacher, boris, course, hand_in
):
    milestone = set_milestone(teacher, course, games=2, due_at=in_days(1 / 1440))
    hand_in(boris, "strong")
    platform.people["b"] = Participant("Boris Jović")
    term.wait(minutes=2)
    grade()
    choices = launch(platform, teacher.browser, "lecturer", "add", "frame")
    answer(teacher.browser, choices, activity=f"milestone-{milestone.pk}")
    term.read_the_list()
    platform.take_activity({"JWT": teacher.browser.get("/lti/frames/frame/").json()["token"]})
    assert (len(platform.columns), platform.gradebook()) == (1, {"Beat greedy": {"a": 0}})
    assert "may be a player who is not linked" in term.deliveries()["Boris Jović"]
    link(platform, boris, "b")
    term.exchange()
    assert platform.gradebook() == {"Beat greedy": {"a": 0, "b": 10, "v": 0, "i": 0}}


@pytest.fixture
def boris_has_passed(term, teacher, boris, course, hand_in):
    set_milestone(teacher, course, games=2, due_at=in_days(1 / 1440))
    hand_in(boris, "strong")
    term.wait(minutes=2)
    grade()


@pytest.mark.usefixtures("boris_has_passed")
def test_a_player_who_is_not_in_the_course_holds_back_no_zero_once_the_staff_say_so(
    platform, term, teacher, course
):
    page, manage = f"/leagues/{course.slug}/platform/", f"/leagues/{course.slug}/manage/"
    term.exchange()
    assert platform.gradebook() == {"Beat greedy": {"a": 0}}
    assert "may hold back" in teacher.browser.get(manage).text
    press(teacher.browser, teacher.browser.get(page), "Not in the course")
    term.exchange()
    assert platform.gradebook() == {"Beat greedy": {"a": 0, "v": 0, "i": 0}}
    assert term.deliveries()["Vera Zec"] == "arrived"
    assert "may hold back" not in teacher.browser.get(manage).text
    press(teacher.browser, teacher.browser.get(page), "Undo")
    term.exchange()
    assert platform.gradebook() == {"Beat greedy": {"a": 0}}


@pytest.mark.usefixtures("boris_has_passed")
@pytest.mark.parametrize(("subject", "sent"), [("auditor", "avi"), ("v", "ai")])
def test_a_player_whom_the_platform_knows_holds_back_no_zero_but_their_own(
    platform, term, boris, subject, sent
):
    Identity.objects.create(platform=Course.objects.get().platform, subject=subject, user=boris.user)
    term.exchange()
    assert platform.gradebook() == {"Beat greedy": dict.fromkeys(sent, 0)}


@pytest.mark.usefixtures("boris_has_passed")
def test_no_students_row_of_the_gradebook_is_built_twice(term, teacher, course, monkeypatch):
    built = []

    def gradebook(league, people):
        built.append([each.label for each in people])
        return table.gradebook(league, people)

    monkeypatch.setattr(scores, "gradebook", gradebook)
    connected = Course.objects.get()
    scores.owed_scores(connected, scores.people_of(connected))
    assert built == [["Ana Ilić", "Ivo Lukić", "Vera Zec", "boris"]]
    for search, needed, is_withheld in (("", [], True), ("Ana", [], False), ("Vera", [["boris"]], True)):
        built.clear()
        page = teacher.browser.get(f"/leagues/{course.slug}/gradebook/", {"search": search})
        assert (built, "may be a player who is not linked" in page.text) == (needed, is_withheld)


def test_the_platforms_page_works_out_its_students_once(term, teacher, course, monkeypatch):
    spies = {name: Mock(wraps=getattr(scores, name)) for name in ("students", "unlinked_players")}
    for module, name in itertools.product([scores, selectors, members], spies):
        monkeypatch.setattr(module, name, spies[name], raising=False)
    assert "boris" in teacher.browser.get(f"/leagues/{course.slug}/platform/").text
    assert [each.call_count for each in spies.values()] == [1, 1]


def test_a_student_gets_no_second_row_and_not_one_that_may_be_anothers(
    platform, term, teacher, boris, course
):
    send_class_list(
        teacher, course, "ID,Name,E-mail\n1,Mila Ana Kos,\n2,,\n3,Luka Car,luka@faculty.example\n"
    )
    Identity.objects.create(platform=Course.objects.get().platform, subject="b", user=boris.user)
    platform.people |= {
        "m": Participant("Mila Kos", student_id="1"),
        "n": Participant("Nina Bor", student_id="2"),
        "impostor": Participant("Luka Car", email="luka@faculty.example"),
        "l": Participant("Luka Car", student_id="3"),
        "b": Participant("Boris Jović"),  # he has linked his account in another course
    }
    term.read_the_list()
    ids = dict(Course.objects.get().course_members.values_list("subject", "student__student_id"))
    assert [ids[subject] for subject in ("m", "n", "impostor", "l", "b")] == [None] * 5
    assert course.roster.count() == 6


def test_a_teacher_who_has_left_keeps_their_earlier_role_and_an_old_launch_gives_nothing_back(
    platform, term, boris, course
):
    membership = course.memberships.filter(user=boris.user)
    membership.update(is_assistant=True)
    platform.people["b"] = Participant("Boris Jović", (INSTRUCTOR,))
    left_open = link(platform, boris, "b", "add")
    assert membership.get().role == "organiser"
    del platform.people["b"]
    term.read_the_list()
    assert membership.get().role == "assistant"
    assert boris.browser.get(left_open.wsgi_request.path).status_code == 200
    assert membership.get().role == "assistant"
