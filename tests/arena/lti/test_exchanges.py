"""The class list follows the course's, and grades reach its gradebook."""

import pytest

from arena.accounts.models import User
from arena.lti.models import Course, SigningKey
from tests.arena.grades.terms import add_marks_column, give_mark, grade, route, set_milestone
from tests.arena.helpers.launches import connect, exchange, link, trust_the_present_key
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
