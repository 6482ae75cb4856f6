"""Copies a league's tournaments into next year's league."""

from datetime import timedelta

from django.utils import timezone

from arena.accounts.models import User
from arena.leagues.models import League
from arena.series.editing import set_page
from arena.tournaments.models import Tournament
from arena.tournaments.services.planning import create_tournament
from arena.web.times import local_time, nearest_instant


def copy_tournaments(by: User, old: League, league: League, shift: timedelta) -> dict[int, Tournament]:
    """Copies the tournaments whose shifted deadline is in the future, without their entries.

    Returns the copies by their originals' ids. A series starts at its first such date, with its settings and
    page.
    """
    copies, series_copied = {}, set()
    for each in old.tournaments.exclude(status=Tournament.Status.CANCELLED).order_by("starts_at"):
        deadline, start, *rounds = (
            nearest_instant(local_time(at, each.zone) + shift, each.zone)
            for at in (each.deadline, each.starts_at, *each.later_round_times)
        )
        if deadline <= timezone.now() or each.series_id in series_copied:
            continue
        if each.series_id:
            series_copied.add(each.series_id)
        original = each.series or each
        times = {"deadline": deadline, "starts_at": start, "round_times": rounds}
        given = original.shared_settings | times | {"zone": each.zone, "repeat": each.repeat}
        copies[each.pk] = copy = create_tournament(by, league, given, timedelta())
        for page in original.pages.all():
            page.copy_to(copy)
            if copy.series:
                set_page(copy.series, page)
    return copies
