"""Launches and reads of a course's list, from the point at which the platform has answered."""

from types import SimpleNamespace

from django.utils import timezone

from arena.lti.models import Course, CourseMember, Identity
from arena.lti.people import Person
from arena.lti.protocol.launches import Launch
from arena.lti.tasks import read_members
from arena.lti.waiting import WaitingLaunch
from arena.roster.models import Student

LIKE_NENAD = {"given_name": "Nenad", "family_name": "Odsutni", "student_id": "1"}
"""The scene's imported row."""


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
        read_members(course, SimpleNamespace(members=lambda: people))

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
