"""Starts a closing run, queues its matches a few at a time, and cancels it."""

import math
import random
from collections.abc import Sequence
from typing import TypeVar

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Version
from arena.courses.closing_runs.grades import settle_if_ended
from arena.courses.closing_runs.owners import rows_to_grade
from arena.courses.models import ClosingRun, Grade
from arena.jobs.broker import dispatch_soon
from arena.jobs.hosts import live_hosts
from arena.jobs.steps import isolated
from arena.leagues.access import require_open
from arena.leagues.locking import lock_league
from arena.leagues.models import League
from arena.leagues.staff_log import log_act
from arena.matches.models import Batch, Match
from arena.matches.playable import playable_on
from arena.matches.queueing import queue_matches
from arena.translation.phrases import phrase
from arena.web.refusal import Refusal

Entrant = TypeVar("Entrant")

DEFAULT_GAMES, MOST_GAMES = 100, 2000
MOST_MATCHES = 20_000
AT_A_TIME = 250
"""The matches that one transaction queues or deletes."""
_MOST_PEERS = 20
_DROPPED_ON_CANCELLING = (Match.Status.QUEUED, Match.Status.FAILED)


def start_closing_run(by: User, league: League, games: int) -> ClosingRun:
    """Has every competing bot play so many games against each house bot, rounded up to whole matches."""
    _require_ready(league)
    rows, seating = rows_to_grade(league), league.seating
    entrants = sorted({row.version_id for row in rows if row.version_id and not row.note})
    house = list(league.bots.competing().filter(owner=None).values_list("active_version", flat=True))
    if not entrants:
        raise Refusal(_("No member has a bot that can play."))
    repeats = math.ceil(games / seating.default_games)
    if len(entrants) * (len(house) * repeats + _MOST_PEERS // 2) > MOST_MATCHES:
        raise Refusal(
            _("That would be over %(most)s matches. Ask for fewer games.") % {"most": intcomma(MOST_MATCHES)},
            "games",
        )
    random.shuffle(entrants)
    lineups = closing_lineups(entrants, house, repeats, seating.sides)
    own = [lineup for lineup in lineups if entrants[0] in lineup]
    with transaction.atomic():
        _require_ready(lock_league(league.pk))  # again, now in turn
        run = ClosingRun.objects.create(
            batch=Batch.objects.create(league=league),
            league=league,
            entrants=entrants,
            house=house,
            repeats=repeats,
            unqueued=len(lineups),
            games_each=seating.default_games * len(own),
        )
        for row in rows:
            row.run = run
        Grade.objects.bulk_create(rows)
        log_act(league, by, phrase("Started closing run %(number)s.", number=run.pk))
    advance_closing_run(run)
    dispatch_soon()
    return run


def _require_ready(league: League) -> None:
    require_open(league)
    if not league.uploads_frozen:
        raise Refusal(_("Freeze uploads first, so that the versions stay as they are."))
    if Version.objects.filter(bot__league=league, status=Version.Status.CHECKING).exists():
        raise Refusal(_("An upload from before the freeze is still being checked. Try again in a moment."))
    unfinished = league.matches.filter(status__in=Match.UNFINISHED, kind=Match.Kind.CLOSING)
    if unfinished.exists() or league.closing_runs.filter(unqueued__gt=0).exists():
        raise Refusal(_("A closing run is being played already."))


def closing_lineups(
    entrants: Sequence[Entrant], house: Sequence[Entrant], repeats: int, sides: int
) -> list[list[Entrant]]:
    """Lists the bots of each match. Each entrant has as many, and with two sides meets up to 20 others once.

    With more sides, the other seats are all one house bot's, so that nobody can be helped or ganged up on.
    """
    lineups = [
        [entrant, *[opponent] * (sides - 1)]
        for _repeat in range(repeats)
        for opponent in house
        for entrant in entrants
    ]
    size = len(entrants)
    for step in range(1, min(size, _MOST_PEERS) // 2 + 1 if sides == 2 else 0):
        # Across a circle of even size, each pair would come up from both ends.
        lineups += [
            [entrants[at], entrants[(at + step) % size]] for at in range(step if 2 * step == size else size)
        ]
    return lineups


def advance_closing_runs() -> None:
    for run in ClosingRun.objects.filter(settled_at=None).select_related("league"):
        with isolated(run):
            advance_closing_run(run)


def advance_closing_run(run: ClosingRun) -> None:
    """Queues more matches if few wait, or clears a cancelled run's, and stores the grades at the end."""
    waiting = Q(batch=run.pk, status=Match.Status.QUEUED)
    if run.cancelled:
        while _delete_some(Q(batch=run.pk, status__in=_DROPPED_ON_CANCELLING)):
            pass
    elif run.unqueued and playable_on(live_hosts()).filter(waiting).count() < AT_A_TIME:
        _queue_some(run)
    settle_if_ended(run)


def _queue_some(run: ClosingRun) -> None:
    lineups = closing_lineups(run.entrants, run.house, run.repeats, run.league.seating.sides)
    chosen = lineups[-run.unqueued :][:AT_A_TIME]
    versions = Version.objects.only("bot").in_bulk({pk for lineup in chosen for pk in lineup})
    with transaction.atomic():
        unchanged = ClosingRun.objects.filter(pk=run.pk, unqueued=run.unqueued)
        if unchanged.update(unqueued=run.unqueued - len(chosen)):  # or another worker, or a cancel, was first
            matches = [[versions[pk] for pk in lineup] for lineup in chosen]
            queue_matches(run.league, matches, Match.Kind.CLOSING, Match.Priority.BULK, batch_id=run.pk)
    run.refresh_from_db(fields=["unqueued", "cancelled"])


@transaction.atomic
def _delete_some(waiting: Q) -> bool:
    """Deletes some of the matches that nobody is playing. False if there were none."""
    chosen = list(Match.objects.filter(waiting).select_for_update().values_list("pk", flat=True)[:AT_A_TIME])
    Match.objects.filter(pk__in=chosen).delete()
    return bool(chosen)


def cancel_closing_run(by: User, run: ClosingRun) -> None:
    """Drops the matches that have not begun or have failed. Those that are being played still finish."""
    if run.unqueued or Match.objects.filter(batch=run.pk, status__in=_DROPPED_ON_CANCELLING).exists():
        with transaction.atomic():
            if ClosingRun.objects.filter(pk=run.pk, cancelled=False).update(cancelled=True, unqueued=0):
                log_act(run.league, by, phrase("Cancelled closing run %(number)s.", number=run.pk))
        run.cancelled, run.unqueued = True, 0
        advance_closing_run(run)
