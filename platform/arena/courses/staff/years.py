"""A league from year to year: archiving it, copying it, and deleting it."""

import copy
import secrets
from datetime import datetime, timedelta
from typing import Any, NamedTuple, TypeVar

from django.core.exceptions import PermissionDenied
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.house import add_house_bots
from arena.bots.models import Bot, Version
from arena.bots.versions import add_version, choose_version
from arena.contests.editing import copy_league_page
from arena.courses import phrases
from arena.courses.closing_runs.grades import progress, settle_if_ended
from arena.courses.closing_runs.running import cancel_closing_run
from arena.courses.models import Milestone
from arena.jobs.broker import tick_soon
from arena.leagues.access import require_site_organiser
from arena.leagues.locking import lock_league
from arena.leagues.log import log_act
from arena.leagues.models import League, new_invitation
from arena.leagues.services import create_league, note_change
from arena.matches.batches import running as batches
from arena.matches.models import Batch, Match
from arena.series.locking import lock_every_series
from arena.tournaments.models import Tournament
from arena.tournaments.services.copying import copy_tournaments
from arena.web.refusal import Refusal
from arena.web.times import local_time, nearest_instant

Row = TypeVar("Row", bound=models.Model)
_NOT_COPIED = (
    "id",
    "slug",
    "name",
    "invitation",
    "assistant_invitation",
    "is_default",
    "uploads_frozen",
    "refuses_copies",
    "archived_at",
    "deleted_at",
)


@transaction.atomic
def archive(by: User, league: League) -> None:
    """Makes it read-only, and lets its ladder rest. Nothing that gives a result may be under way."""
    _require_not_default(league)
    if lock_league(league.pk).archived_at:
        return
    lock_every_series(league)
    if unfinished := league.tournaments.filter(status__in=Tournament.UNFINISHED).first():
        raise Refusal(
            _("The tournament %(name)s has not ended. Let it end, or cancel it.") % {"name": unfinished}
        )
    if milestone := league.milestones.filter(graded_at=None).first():
        raise Refusal(
            _("The milestone %(name)s is not graded yet. Wait for it, or delete it.") % {"name": milestone}
        )
    for run in league.closing_runs.filter(settled_at=None):
        if progress(run).status == "incomplete":
            cancel_closing_run(by, run)
        settle_if_ended(run)
        if not run.settled_at:
            raise Refusal(_("A closing run is being played already."))
    League.objects.filter(pk=league.pk).update(archived_at=timezone.now())
    league.matches.filter(kind=Match.Kind.LADDER, status=Match.Status.QUEUED).delete()
    log_act(league, by, phrases.LEAGUE_ARCHIVED())


@transaction.atomic
def restore(by: User, league: League) -> None:
    if lock_league(league.pk).archived_at:
        League.objects.filter(pk=league.pk).update(archived_at=None)
        note_change(league.pk)
        log_act(league, by, phrases.LEAGUE_RESTORED())
        tick_soon()


@transaction.atomic
def delete_league(by: User, league: League, typed_name: str) -> None:
    """Takes it out of everyone's sight, and frees its address. The tick then clears it away."""
    _require_not_default(league)
    lock_league(league.pk)
    if not league.is_owned_by(by):
        raise PermissionDenied(_("Only this league's owner can do that."))
    if " ".join(typed_name.split()) != league.name:
        raise Refusal(_("That is not the league's name, so nothing was deleted."), "name")
    lock_every_series(league)
    league.tournaments.filter(status__in=Tournament.UNFINISHED).update(status=Tournament.Status.CANCELLED)
    batches.cancel(Batch.objects.filter(league=league, wake_at__isnull=False))
    for rows in (league.memberships, league.roster, league.notices):
        rows.all().delete()
    # Last: a change of a unique column holds up every transaction that has added a row to the league.
    now = timezone.now()
    League.objects.filter(pk=league.pk).update(
        deleted_at=now,
        archived_at=now,
        is_public=False,
        slug=f"deleted-{secrets.token_hex(8)}",
        invitation=new_invitation(),
        assistant_invitation="",
    )
    tick_soon()


def _require_not_default(league: League) -> None:
    if league.is_default:
        raise Refusal(_("The site's own leagues can't be archived or deleted."))


class LeagueCopy(NamedTuple):
    league: League
    left_out: list[str]
    """The names of the tournaments and gradebook columns that could not be copied."""


@transaction.atomic
def copy_league(by: User, old: League, name: str, shift: timedelta) -> LeagueCopy:
    """Makes a league with the same settings and tasks, later by `shift`, and with nobody in it but `by`."""
    require_site_organiser(by)
    fields = {
        each.name: getattr(old, each.name)
        for each in League._meta.concrete_fields
        if each.name not in _NOT_COPIED
    }
    league = create_league(by, fields | {"name": name})
    add_house_bots(league)
    bots = {bot.name: bot for bot in league.bots.all()}
    counterparts = {bot.pk: bots[bot.name] for bot in old.bots.filter(owner=None, name__in=bots)}
    for bot in old.bots.filter(is_reference=True, active_version__isnull=False):
        counterparts[bot.pk] = _copy_reference(bot, league, by)
    copy_league_page(old, league)
    for base_file in old.base_files.all():
        _clone(base_file, league=league)
    for milestone in old.milestones.all():
        if milestone.opponent_id not in counterparts:
            message = _(
                "The opponent of %(name)s is no longer a house bot or a reference bot. Make it one again."
            )
            raise Refusal(message % {"name": milestone})
        _copy_milestone(milestone, league, counterparts[milestone.opponent_id], shift)
    left_out = _copy_tournaments(by, old, league, shift)
    log_act(league, by, phrases.LEAGUE_COPIED(name=old.name))
    if left_out:
        log_act(league, by, phrases.LEFT_OUT_OF_COPY(names=", ".join(left_out)))
    return LeagueCopy(league, left_out)


def _clone(row: Row, **changes: Any) -> Row:
    clone = copy.copy(row)
    clone.pk, clone._state.adding = None, True
    for name, value in changes.items():
        setattr(clone, name, value)
    clone.save()
    return clone


def _shifted(moment: datetime, zone: str, shift: timedelta) -> datetime:
    """Keeps the hour on the organiser's clock."""
    return nearest_instant(local_time(moment, zone) + shift, zone)


def _copy_reference(old: Bot, league: League, owner: User) -> Bot:
    assert old.active_version
    is_taken = league.bots.filter(owner=owner, name=old.name).exists()
    name = f"{old.name[:28]} {old.pk}" if is_taken else old.name
    bot = Bot.objects.create(league=league, owner=owner, name=name, is_reference=True, retired=old.retired)
    version = add_version(bot, old.active_version.source)
    version.built, version.status = old.active_version.built, Version.Status.READY
    version.save()
    choose_version(version)
    return bot


def _copy_milestone(old: Milestone, league: League, opponent: Bot, shift: timedelta) -> None:
    due_at = _shifted(old.due_at, old.zone, shift)
    if due_at <= timezone.now():
        raise Refusal(
            _("%(name)s would be due in the past. Shift the dates further.") % {"name": old}, "weeks"
        )
    fresh: dict[str, Any] = {"opponent_version": None, "clock": {}, "graded_at": None, "edits": 0}
    _clone(old, league=league, opponent=opponent, due_at=due_at, **fresh).secret_deals.create()


def _copy_tournaments(by: User, old: League, league: League, shift: timedelta) -> list[str]:
    """Copies the tournaments that would lie ahead, with their columns. Returns the names of all others."""
    copies = copy_tournaments(by, old, league, shift)
    series = old.tournaments.filter(pk__in=copies, series__isnull=False).values("series")
    others = old.tournaments.exclude(pk__in=copies).exclude(status=Tournament.Status.CANCELLED)
    left_out = [each.name for each in others.exclude(series__in=series).order_by("starts_at")]
    for column in old.gradebook_columns.all():
        if column.tournament_id in copies:
            _clone(column, league=league, tournament=copies[column.tournament_id], settled_at=None)
        else:
            left_out.append(column.name)
    return list(dict.fromkeys(left_out))
