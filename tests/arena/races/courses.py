"""Launches, reads of a course's list and exchanges, from the point at which the platform has answered."""

from datetime import timedelta
from types import SimpleNamespace
from unittest.mock import Mock

from django.utils import timezone

from arena.jobs import life_cycle
from arena.lti import tasks
from arena.lti.models import Course, CourseMember, Exchange, Identity
from arena.lti.people import Person
from arena.lti.protocol.launches import Launch
from arena.lti.waiting import WaitingLaunch
from arena.roster.closing import close_to_others
from arena.roster.models import Student
from tests.arena.races.table import LEAGUE, MARKS

LIKE_NENAD = {"given_name": "Nenad", "family_name": "Odsutni", "student_id": "1"}
"""The scene's imported row."""
PUBLISH = f"teacher PATCH {MARKS}/ published=true"


def _person(name, role="player", details=None):
    return Person(name, role, details or {"given_name": name})


def arrival(site, name, method="GET", *, role="player", details=None, is_linked=True):
    """Keeps a checked launch for this person's browser, and gives the request for its page."""
    course, person = Course.objects.get(), site.people[name]
    if is_linked:
        Identity.objects.get_or_create(platform=course.platform, subject=name, user=person.user)
    where = course.platform_id, course.deployment_id, course.context_id, course.title
    launch = Launch(*where, _person(name, role, details), {}, "", None, "", timezone.now())
    WaitingLaunch(name, launch, "secret").save()
    person.browser.cookies["lti-launch"] = "secret"
    return f"{name} {method} /lti/arrivals/{name}/"


def list_read(**roles):
    """Gives a worker's reading of a list with these people, and one more who keeps it from being empty."""
    course = Course.objects.get()
    people = [_person(name, role) for name, role in {"other": "player", **roles}.items()]

    def read_the_list():
        tasks.read_members(course, SimpleNamespace(members=lambda: people))

    return read_the_list


def match(name):
    """Gives the request with which the teacher says that this student of the course is Nenad."""
    member, row = CourseMember.objects.get(subject=name), Student.objects.get(student_id="1")
    return f"teacher POST /leagues/{{slug}}/platform/ act=match member-{member.pk}={row.pk}"


def course_now():
    """Gives each member's role in the course, and the account that has their row."""
    members = CourseMember.objects.exclude(subject="other")
    return {
        subject: tuple(rest)
        for subject, *rest in members.values_list("subject", "role", "student__user__username")
    }


def exchange_of_a_mark(site, monkeypatch):
    """Gives a worker's exchange with a platform that takes everything. It is owed vera's mark."""
    site.in_turn(arrival(site, "vera"), f"teacher POST {MARKS}/marks/ file=Member,Mark%0Avera,5", PUBLISH)
    services = Mock(**{"find_column.return_value": "https://example.test/columns/1"})
    monkeypatch.setattr(tasks, "CourseServices", lambda course, session: services)
    Course.objects.update(list_due_at=timezone.now() + timedelta(hours=1))
    Exchange.objects.create(course=Course.objects.get())
    job = life_cycle.claim(Exchange.objects.all(), "test")

    def exchange():
        tasks.run_exchange(job, None)

    return exchange


def drop_and_suspend(site, *names):
    """Gives these students rows, takes them off the list, and closes the league to others."""
    for name in names:
        site.in_turn(arrival(site, name, details={"given_name": name, "student_id": name}))
    CourseMember.objects.update(launched_at=None)
    Student.objects.update(dropped_at=timezone.now())
    close_to_others(site.people["teacher"].user, Course.objects.get().league)


def import_of(*ids):
    return f"teacher POST {LEAGUE}/roster/ file=Student+id%0A{'%0A'.join(ids)}"
