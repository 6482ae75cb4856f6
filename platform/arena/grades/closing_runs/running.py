"""Starts a closing run, says which matches it plays, and cancels it."""

import math
import random
from collections.abc import Sequence
from typing import TypeVar

from django.contrib.humanize.templatetags.humanize import intcomma
from django.db import transaction
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Version
from arena.grades import phrases
from arena.grades.closing_runs.grades import settle_if_ended
from arena.grades.closing_runs.owners import rows_to_grade
from arena.grades.models import ClosingRun, Grade
from arena.jobs.broker import dispatch_soon
from arena.leagues.access import require_open
from arena.leagues.locking import lock_league
from arena.leagues.log import log_act
from arena.leagues.models import League
from arena.matches.batches import running as batches
from arena.matches.batches.planner import PlannedMatch, Planner
from arena.matches.models import Batch, Match
from arena.web.refusal import Refusal

Entrant = TypeVar("Entrant")

DEFAULT_GAMES, MAX_GAMES = 100, 2000
MAX_MATCHES = 20_000
_MAX_PEERS = 20


def start_closing_run(by: User, league: League, games: int) -> ClosingRun:
    """Starts a run with `games` games of each bot against each house bot, rounded up to whole matches."""
    _require_ready(league)
    rows, seating = rows_to_grade(league), league.seating
    entrants = sorted({row.version_id for row in rows if row.version_id and not row.note})
    house = list(league.bots.competing().filter(owner=None).values_list("active_version", flat=True))
    if not entrants:
        raise Refusal(_("No member has a bot that can play."))
    repeats = math.ceil(games / seating.default_games)
    if len(entrants) * (len(house) * repeats + _MAX_PEERS // 2) > MAX_MATCHES:
        raise Refusal(
            _("That would be over %(most)s matches. Ask for fewer games.") % {"most": intcomma(MAX_MATCHES)},
            "games",
        )
    random.shuffle(entrants)
    lineups = closing_lineups(entrants, house, repeats, seating.sides)
    own = [lineup for lineup in lineups if entrants[0] in lineup]
    with transaction.atomic():
        _require_ready(lock_league(league.pk))  # again, now in turn
        run = ClosingRun.objects.create(
            batch=Batch.objects.create(league=league, kind=Match.Kind.CLOSING, unqueued=len(lineups)),
            league=league,
            entrants=entrants,
            house=house,
            repeats=repeats,
            clock={"move_ms": league.move_ms, "bank_ms": league.bank_ms},
            games_each=seating.default_games * len(own),
        )
        for row in rows:
            row.run = run
        Grade.objects.bulk_create(rows)
        log_act(league, by, phrases.CLOSING_RUN_STARTED(number=run.pk))
    batches.advance(run.batch)
    dispatch_soon()
    run.refresh_from_db()
    return run


def _require_ready(league: League) -> None:
    require_open(league)
    if not league.uploads_frozen:
        raise Refusal(_("Freeze uploads first, so that the versions stay as they are."))
    if Version.objects.filter(bot__league=league, status=Version.Status.CHECKING).exists():
        raise Refusal(_("An upload from before the freeze is still being checked. Try again in a moment."))
    unfinished = league.matches.filter(status__in=Match.UNFINISHED, kind=Match.Kind.CLOSING)
    if (
        unfinished.exists()
        or league.closing_runs.filter(batch__unqueued__gt=0, batch__cancelled=False).exists()
    ):
        raise Refusal(_("A closing run is being played already."))


def closing_lineups(
    entrants: Sequence[Entrant], house: Sequence[Entrant], repeats: int, sides: int
) -> list[list[Entrant]]:
    """Lists the bots of each match.

    All entrants play equally many and, with two sides, meet up to 20 others once. With more sides, the other
    seats are all one house bot's, so that nobody can be helped or ganged up on.
    """
    lineups = [
        [entrant, *[opponent] * (sides - 1)]
        for _repeat in range(repeats)
        for opponent in house
        for entrant in entrants
    ]
    size = len(entrants)
    for step in range(1, min(size, _MAX_PEERS) // 2 + 1 if sides == 2 else 0):
        # Across a circle of even size, each pair would come up from both ends.
        lineups += [
            [entrants[at], entrants[(at + step) % size]] for at in range(step if 2 * step == size else size)
        ]
    return lineups


class ClosingRunPlanner(Planner):
    """Plays a closing run's lineups in their order, and stores the grades at the end."""

    kind, weight = Match.Kind.CLOSING, 2

    def __init__(self, batch: Batch) -> None:
        super().__init__(batch)
        self.run = run = ClosingRun.objects.select_related("league").get(batch=batch)
        self._lineups = closing_lineups(run.entrants, run.house, run.repeats, run.league.seating.sides)

    def lock(self) -> bool:
        self.run.refresh_from_db(from_queryset=ClosingRun.objects.select_for_update(no_key=True))
        return True

    def next_matches(self, room: int) -> Sequence[PlannedMatch]:
        first = self.batch.matches.count()
        chosen = self._lineups[first : first + room]
        versions = Version.objects.only("bot").in_bulk({pk for lineup in chosen for pk in lineup})
        return [PlannedMatch([versions[pk] for pk in lineup], self.run.clock) for lineup in chosen]

    def matches_to_come(self) -> int:
        return max(len(self._lineups) - self.batch.matches.count(), 0)

    def afterwards(self) -> bool:
        if self.batch.cancelled or not self.batch.unqueued:
            settle_if_ended(self.run)
        return False

    @property
    def is_over(self) -> bool:
        return self.run.settled_at is not None


def cancel_closing_run(by: User | None, run: ClosingRun) -> None:
    """Drops the matches that have not begun or have failed. Those that are being played still finish."""
    with transaction.atomic():
        run.refresh_from_db(from_queryset=ClosingRun.objects.select_for_update(no_key=True))
        has_unplayed = run.batch.unqueued or run.batch.matches.filter(status__in=batches.UNPLAYED).exists()
        if has_unplayed and not run.batch.cancelled:
            batches.cancel(Batch.objects.filter(pk=run.pk))
            log_act(run.league, by, phrases.CLOSING_RUN_CANCELLED(number=run.pk))
    batches.advance(run.batch)
    run.refresh_from_db()
