"""Sets a course up through the API, and plays its milestones with made-up results."""

from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from arena.grades.models import Milestone
from arena.matches.models import Match
from tests.arena.helpers.results import claimed, finish
from tests.arena.helpers.steps import advance_milestones


def in_days(days):
    return (timezone.now() + timedelta(days=days)).isoformat()


def send_class_list(person, league, content, **fields):
    file = SimpleUploadedFile("class.csv", content.encode() if isinstance(content, str) else content)
    return person.api.post(f"/api/v1/leagues/{league.slug}/roster/", {"file": file, **fields})


def set_milestone(organiser, league, **terms):
    usual = {"name": "Beat greedy", "points": 10, "games": 16, "win_share": 0.5, "due_at": in_days(0.5)}
    if "opponent" not in terms:
        usual["opponent"] = league.bots.get(name="greedy").pk
    made = organiser.send("post", f"leagues/{league.slug}/milestones/", **usual | terms)
    assert made.status_code == 201, made.text
    return Milestone.objects.get(pk=made.json()["id"])


def route(milestone, rest=""):
    return f"leagues/{milestone.league.slug}/milestones/{milestone.pk}/{rest}"


def results(reader, milestone):
    rows = reader.send("get", route(milestone, "results/")).json()["results"]
    return {row["member"]: (row["status"], row["points"]) for row in rows}


def grade(is_strong=lambda version: version.bot.name.startswith("strong")):
    """Ticks and plays until nothing is left. A strong version wins every game, and any other none."""
    while match := _next_match():
        wins = 2 * match.deals * is_strong(match.participants.get(position=0).version)
        finish(claimed(match), wins, 2 * match.deals)


def _next_match():
    """One tick ends a trial, and the next acts on that."""
    for _tick in range(2):
        advance_milestones()
        if match := Match.objects.filter(kind__in=Match.GRADED, status="queued").order_by("pk").first():
            return match
    return None


def add_marks_column(organiser, league, *, published=False, **fields):
    columns = f"leagues/{league.slug}/gradebook-columns/"
    made = organiser.send("post", columns, **{"name": "Report", "max_points": 10} | fields)
    assert made.status_code == 201, made.text
    if published:
        organiser.send("patch", f"{columns}{made.json()['id']}/", published=True)
    return league.gradebook_columns.get(pk=made.json()["id"])


def marks_route(column):
    return f"leagues/{column.league.slug}/gradebook-columns/{column.pk}/marks/"


def marks_in(reader, column):
    """Gives each student's row by their name, or else their username."""
    return {
        row["name"] or row["member"]: row for row in reader.send("get", marks_route(column)).json()["results"]
    }


def give_mark(staff, column, name, points, comment="", seen=None):
    """Types a mark on a page that is fresh, or on the one that was `seen`."""
    row = (seen or marks_in(staff, column))[name]
    mark = {"student": row["student"], "revision": row["revision"], "points": points, "comment": comment}
    return staff.send("put", marks_route(column), marks=[mark])


def send_marks(staff, column, content, **fields):
    file = SimpleUploadedFile("marks.csv", content.encode() if isinstance(content, str) else content)
    return staff.api.post(f"/api/v1/{marks_route(column)}", {"file": file, **fields})
