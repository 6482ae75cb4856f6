"""Moves a rehearsal past a deadline. The site has one clock, so the league's own times move back instead."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import models, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import BotEvent, Upload, Version
from arena.bots.services import set_retired
from arena.bots.uploading import upload
from arena.evenings.models import Evening
from arena.grades.models import Attempt, MilestoneTrial, Pin, Result
from arena.jobs.broker import tick_soon
from arena.leagues.access import require_organiser
from arena.leagues.locking import lock_contents, lock_open_league, lock_rows
from arena.leagues.log import log_act
from arena.leagues.models import League
from arena.rehearsals import phrases
from arena.rehearsals.cast import LATE, LATE_BOT
from arena.rehearsals.models import Rehearsal
from arena.rehearsals.selectors import Deadline, coming_deadlines
from arena.tournaments.models import Entry, Tournament
from arena.tournaments.services.entries import enter
from arena.web.refusal import Refusal

_JUST_PAST = timedelta(seconds=1)


@transaction.atomic
def pass_next_deadline(by: User, rehearsal: Rehearsal, step: int | None = None) -> Deadline:
    """Moves on to just after the next deadline. `step` is the one that the sender saw, if they name it."""
    require_organiser(by, rehearsal.league)
    late = User.objects.select_for_update(no_key=True).get(pk=rehearsal.samples.get(part=LATE).user_id)
    league = lock_open_league(rehearsal.league_id)
    rehearsal.refresh_from_db()
    if step not in (None, rehearsal.step):
        raise Refusal(_("The rehearsal has moved on meanwhile, so it was not moved again."))
    lock_contents(league)
    if not (deadlines := coming_deadlines(league)):
        raise Refusal(_("No deadline is left. Set a milestone, or schedule a tournament."))
    deadline = deadlines[0]
    _enter_tournaments(by, league)
    if deadline.is_milestones_own:
        for bot in league.bots.filter(owner=late, retired=False):  # or its last upload would be in time
            with suppress(Refusal):
                set_retired(bot, True)
    _move_back(league, deadline.at - timezone.now() + _JUST_PAST)
    if deadline.is_milestones_own:
        with suppress(Refusal):  # the lecturer may have frozen uploads, or removed this student
            upload(late, league, LATE, *LATE_BOT())
    rehearsal.step += 1
    rehearsal.save(update_fields=["step"])
    log_act(league, by, phrases.REHEARSAL_MOVED(name=deadline.name))
    tick_soon()
    return deadline


def _enter_tournaments(by: User, league: League) -> None:
    """Enters the samples' bots in each coming tournament that doesn't fill itself from the leaderboard."""
    coming = league.tournaments.filter(status=Tournament.Status.SCHEDULED).exclude(
        entry=Tournament.Admission.TOP
    )
    for tournament in coming:
        bots = league.bots.filter(owner__is_sample=True, retired=False, disqualified=False)
        for bot in bots.exclude(entries__tournament=tournament):
            enter(by, tournament, bot)


def _move_back(league: League, span: timedelta) -> None:
    """Makes every time by which the league's grades and entries are judged earlier by the same span."""
    tables: list[QuerySet[Any]] = [
        league.milestones.all(),
        Result.objects.filter(milestone__league=league),
        Attempt.objects.filter(result__milestone__league=league),
        Pin.objects.filter(milestone__league=league),
        MilestoneTrial.objects.filter(milestone__league=league),
        league.tournaments.all(),
        Entry.objects.filter(tournament__league=league),
        league.evenings.filter(day=None, status=Evening.Status.SCHEDULED),
        league.bots.all(),
        Version.objects.filter(bot__league=league),
        Upload.objects.filter(version__bot__league=league),
        BotEvent.objects.filter(bot__league=league),
        league.log_lines.all(),
    ]
    for rows in tables:
        times = [each.name for each in rows.model._meta.fields if isinstance(each, models.DateTimeField)]
        lock_rows(rows)
        rows.update(**{name: F(name) - span for name in times})
    league.tournaments.update(revision=F("revision") + 1)
    for series in league.series.all():  # its later dates have no rows yet
        series.first_times = [(datetime.fromisoformat(at) - span).isoformat() for at in series.first_times]
        series.save(update_fields=["first_times"])
