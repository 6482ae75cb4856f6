"""Archiving a league, bringing it back, and deleting it."""

import secrets
from collections.abc import Callable

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.jobs.broker import tick_soon
from arena.leagues import phrases
from arena.leagues.locking import lock_league
from arena.leagues.log import log_act
from arena.leagues.models import League, new_invitation
from arena.leagues.services import note_change
from arena.web.hooks import Hook
from arena.web.refusal import Refusal

BEFORE_ARCHIVING: Hook[Callable[[User | None, League], None]] = Hook()
"""Each callback ends its app's work in the league, or raises Refusal. It runs under the league's lock."""
AFTER_RESTORING: Hook[Callable[[League], None]] = Hook()
"""Each callback brings the league up to date with the upgrades that it missed. It runs under its lock."""
BEFORE_DELETING: Hook[Callable[[League], None]] = Hook()
"""Each callback stops its app's work in the league. The highest app runs first, to keep the lock order."""


@transaction.atomic
def archive(by: User | None, league: League) -> None:
    """Makes a league read-only, and stops its ladder. Refuses while tournaments or grading are unfinished."""
    if lock_league(league.pk).archived_at:
        return
    for prepare in BEFORE_ARCHIVING:
        prepare(by, league)
    League.objects.filter(pk=league.pk).update(archived_at=timezone.now())
    log_act(league, by, phrases.LEAGUE_ARCHIVED())


@transaction.atomic
def restore(by: User | None, league: League) -> None:
    league = lock_league(league.pk)
    if league.archived_at:
        League.objects.filter(pk=league.pk).update(archived_at=None)
        for update in AFTER_RESTORING:
            update(league)
        note_change(league.pk)
        log_act(league, by, phrases.LEAGUE_RESTORED())
        tick_soon()


@transaction.atomic
def delete_league(by: User, league: League, typed_name: str) -> None:
    """Hides a league from everyone, and frees its slug. A periodic step then deletes its rows."""
    if league.is_default:
        raise Refusal(_("The site's own leagues can't be deleted. Archive them instead."))
    lock_league(league.pk)
    if not league.is_owned_by(by):
        raise PermissionDenied(_("Only this league's owner can do that."))
    if " ".join(typed_name.split()) != league.name:
        raise Refusal(_("That is not the league's name, so nothing was deleted."), "name")
    for stop in reversed(list(BEFORE_DELETING)):
        stop(league)
    for rows in (league.memberships, league.notices):
        rows.all().delete()
    # Done last, since changing a unique column blocks on every transaction that has added a row to the
    # league.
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
