"""Deletes an account. An anonymous row stays, since other people's results refer to its bots."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import models, transaction
from django.db.models import Q
from django.utils.translation import gettext

from arena.accounts.models import DELETED_PREFIX, User
from arena.accounts.personal_data import ACCOUNT_DELETED, ACCOUNT_LOCKS
from arena.accounts.services import lock_user
from arena.bots.models import Bot, BotEvent, StoredProgram, Version
from arena.bots.personal_data import BEFORE_ERASING_SOURCE, SOURCE_IS_NEEDED
from arena.bots.services import record_retirement
from arena.bots.store import store_program
from arena.bots.teams import leave_teams
from arena.jobs.broker import tick_soon
from arena.leagues.locking import lock_rows
from arena.leagues.members import pass_on_leagues_of
from arena.leagues.models import League, LogLine, new_invitation, organised_league_ids
from arena.leagues.services import note_change
from arena.lti.courses import courses_naming
from arena.matches.models import Participant
from arena.privacy.models import Export
from arena.privacy.services import forget_exports
from arena.roster.selectors import courses_listing
from arena.storage.discarding import discard_files
from arena.web.refusal import Refusal
from bots_sandbox import Program

_ERASED = "deleted.txt"


def links_to_accounts() -> Iterator["models.ForeignKey[Any, Any]"]:
    for model in apps.get_models(include_auto_created=True):
        for field in model._meta.concrete_fields:
            if isinstance(field, models.ForeignKey) and field.related_model is User:
                yield field


@transaction.atomic
def delete_account(user: User) -> None:
    """Deletes an account. Rows that link to it follow their `on_delete`, but protected ones stay."""
    lock_user(user)
    _lock_leagues(user)
    for lock_rows_of in reversed(list(ACCOUNT_LOCKS)):
        lock_rows_of(user)
    user.forget_roles()
    _require_successors(user)
    pass_on_leagues_of(user)
    LogLine.objects.filter(about=user).update(reason="")
    changed = set(Bot.objects.owned_by(user).values_list("league", flat=True))
    for bot in leave_teams(user, Bot.objects.all()):
        _retire(bot)
    for follow_up in ACCOUNT_DELETED:
        follow_up(user)
    for league_id in changed:
        note_change(league_id)
    forget_exports(Export.objects.filter(user=user))
    for link in links_to_accounts():
        rows = link.model._base_manager.filter(**{link.name: user})
        if link.remote_field.on_delete is models.CASCADE:
            rows.delete()
        elif link.remote_field.on_delete is models.SET_NULL:
            rows.update(**{link.name: None})
    # Done late, since changing the unique username blocks on every transaction that has added a row about the
    # account.
    shell = User(pk=user.pk, username=f"{DELETED_PREFIX}{user.pk}", is_active=False)
    shell.set_unusable_password()
    shell.save()
    for bot in Bot.objects.filter(owner=shell):
        bot.save(update_fields=["search_text"])  # it held the owner's name
    erase_deleted_sources()
    tick_soon()


def _lock_leagues(user: User) -> None:
    """Locks every league that the deletion changes, so that teammates and organisers can't leave
    concurrently.
    """
    own_bots = Bot.objects.filter(Q(owner=user) | Q(teammates=user))
    theirs = Q(pk__in=user.memberships.values("league")) | Q(pk__in=own_bots.values("league"))
    theirs |= Q(pk__in=courses_listing(user).values("pk"))
    theirs |= Q(pk__in=courses_naming(user).values("league"))
    # A league that they have left still has their log lines and marks.
    theirs |= Q(pk__in=LogLine.objects.filter(Q(by=user) | Q(about=user)).values("league"))
    lock_rows(League.objects.filter(theirs))


def _require_successors(user: User) -> None:
    for league in League.objects.filter(pk__in=organised_league_ids(user), is_default=False):
        others = league.memberships.exclude(user=user)
        if others.exists() and not others.filter(is_organiser=True).exists():
            raise Refusal(
                gettext("You are the only organiser of the league %(name)s. Appoint another first.")
                % {"name": league.name}
            )


def _retire(bot: Bot) -> None:
    bot.source_is_public, bot.description, bot.team_invitation = False, "", new_invitation()
    bot.save(update_fields=["source_is_public", "description", "team_invitation"])
    record_retirement(bot, BotEvent.Kind.RETIRED)


def erase_deleted_sources() -> None:
    """Erases the sources, logs and errors of deleted accounts' versions, once no app needs them."""
    left = Version.objects.filter(
        bot__owner__is_active=False, bot__owner__username__startswith=DELETED_PREFIX, bot__teammates=None
    ).exclude(source__entry=_ERASED)
    for version in left.select_related("source"):
        if not any(is_needed(version) for is_needed in SOURCE_IS_NEEDED):
            _erase(version)


@transaction.atomic
def _erase(version: Version) -> None:
    for stop in BEFORE_ERASING_SOURCE:
        stop(version)
    note = f"The author of version {version.number} has deleted their account.\n"
    stub = store_program(Program({_ERASED: note.encode()}, version.source.language, _ERASED))
    Version.objects.filter(pk=version.pk).update(
        source=stub,
        built=version.built_id and stub,
        error="",
        error_message=None,
        as_sent=None,
        description=None,
        note="",
    )
    seats = Participant.objects.filter(version=version)
    discard_files(seats.values_list("log_path", flat=True))
    seats.update(log_path="", first_fault="", first_fault_message=None)
    programs = StoredProgram.objects.filter(pk__in=[version.source_id, version.built_id]).order_by("pk")
    for program in programs.select_for_update():  # someone else may be uploading the same one
        if not Version.objects.filter(Q(source=program) | Q(built=program)).exists():
            discard_files([program.path])
            program.delete()
