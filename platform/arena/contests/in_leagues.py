"""What a league's contest page adds to the league's frame: its logo, the way in, and a view."""

from typing import Any

from django.template import Context

from arena.contests.templatetags.contests import contest_of, has_applied, must_enter


def logo(page: Context) -> dict[str, Any]:
    return {"contest": contest_of(page, page["league"])}


def join_button(page: Context) -> dict[str, Any] | None:
    contest = contest_of(page, page["league"])
    if page["league"].archived_at or not must_enter(page, contest):
        return None
    return {"path": contest.path("entry"), "has_applied": has_applied(page, contest)}


def shows_about(page: Context) -> bool:
    return bool(page["organising"] or contest_of(page, page["league"]).pk)
