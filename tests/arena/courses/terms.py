"""Sets milestones up through the API."""

from datetime import timedelta

from django.utils import timezone

from arena.courses.models import Milestone


def in_days(days):
    return (timezone.now() + timedelta(days=days)).isoformat()


def set_milestone(organiser, league, **terms):
    usual = {"name": "Beat greedy", "points": 10, "games": 16, "win_share": 0.5, "due_at": in_days(0.5)}
    if "opponent" not in terms:
        usual["opponent"] = league.bots.get(name="greedy").pk
    made = organiser.send("post", f"leagues/{league.slug}/milestones/", **usual | terms)
    assert made.status_code == 201, made.text
    return Milestone.objects.get(pk=made.json()["id"])
