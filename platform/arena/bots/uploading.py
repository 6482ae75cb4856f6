"""Turns an uploaded file into a version that waits for its check."""

import contextlib
import hashlib
import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.bots.models import MAX_NAME_LENGTH, Bot, Check, StoredProgram, Upload, Version
from arena.bots.services import require_changeable, require_room, tidy_note
from arena.bots.store import is_damaged, store_program
from arena.bots.trust import why_no_uploads
from arena.bots.versions import add_version, choose_version, lock_bot
from arena.data_folder import locked
from arena.jobs.hosts import why_language_is_missing
from arena.leagues.access import visible_league
from arena.leagues.invitations import add_member, require_admitted
from arena.leagues.locking import lock_league
from arena.leagues.models import League
from arena.translation.coded_messages import language_title, translated
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name
from bots_sandbox import BadUpload, Program
from bots_sandbox.errors import UnclearEntry
from bots_sandbox.limits import MIB
from bots_sandbox.messages import message
from bots_sandbox.uploads import UploadLimits, read_upload

logger = logging.getLogger(__name__)

_SMALL_PROGRAM = 2 * MIB
_MAX_CANDIDATES = 50


class EntryNeeded(Refusal):
    """Several files could start the bot. Send the upload again with one of `candidates` as its entry."""

    def __init__(self, text: str, candidates: Sequence[str]) -> None:
        super().__init__(text, "file")
        self.candidates = list(candidates[:_MAX_CANDIDATES])


class _SourceErased(Exception):
    """A deleted account had the same program, and it was erased just after this upload had stored it."""


def upload(
    user: User,
    league: League,
    name: str,
    file_name: str,
    content: bytes,
    bot: Bot | None = None,
    *,
    entry: str | None = None,
    note: str = "",
) -> tuple[Version, bool]:
    """Returns the version that holds this program, and whether it is new. Raises Refusal.

    It goes to `bot`, or else to the user's bot of that name, their own before their team's.
    A version that has a note keeps it.
    """
    if reason := why_no_uploads(user):
        raise Refusal(reason)
    name, note = tidy_name(name, MAX_NAME_LENGTH), tidy_note(note)
    bot = bot or _named(user, league, name)
    require_changeable(league, bot, user)
    require_admitted(league, user)
    _check_quotas(user, league, bot)
    while True:
        source, as_sent = _unpack_and_store(league, file_name, content, entry)
        earlier = bot.versions.filter(source=source).first() if bot else None
        rebuild = bool(earlier and earlier.built and earlier.built != source and is_damaged(earlier.built))
        sha256 = hashlib.sha256(content).hexdigest()
        with contextlib.suppress(_SourceErased):
            return _add(user, league, bot, name, source, sha256, as_sent, note=note, rebuild=rebuild)


def _named(user: User, league: League, name: str) -> Bot | None:
    named = league.bots.filter(name=name).filter(Q(owner=user) | Q(teammates=user))
    return min(named, key=lambda bot: bot.owner_id != user.pk, default=None)


def describe_repeat(version: Version) -> str:
    """Tells what came of an upload that was the same program as this earlier version."""
    said = _("That is the same program as version %(number)s, so no version was added.")
    if version.status == Version.Status.CHECKING:
        effect = _("Version %(number)s plays once it has passed its check.")
    else:
        effect = _("Version %(number)s is the one that plays from now on.")
    return f"{said} {effect}" % {"number": version.number}


def _unpack_and_store(
    league: League, file_name: str, content: bytes, entry: str | None
) -> tuple[StoredProgram, dict[str, object]]:
    """Stores the program, and returns it with what `Version.as_sent` holds.

    A small archive can unpack to a hundred MiB, so large programs take turns among all web processes.
    """

    def unpack(limits: UploadLimits) -> tuple[StoredProgram, dict[str, object]]:
        program = read_upload(file_name, content, limits, entry=entry)
        return _store(league, program), {"name": program.sent_as, "left_out": program.left_out}

    limits = league.upload_limits
    with contextlib.suppress(BadUpload):
        return unpack(replace(limits, unpacked=min(limits.unpacked, _SMALL_PROGRAM)))
    with locked(settings.DATA_FOLDER / "unpacking.lock"):
        # The error is not raised from here, since it would keep the unpacked files in memory.
        try:
            return unpack(limits)
        except UnclearEntry as error:
            refusal: Refusal = EntryNeeded(translated(error), error.candidates)
        except BadUpload as error:
            refusal = Refusal(translated(error), "file")
    raise refusal


def _store(league: League, program: Program) -> StoredProgram:
    if not league.allows(program.language):
        allowed = ", ".join(language_title(each) for each in league.languages)
        raise Refusal(
            _("This is %(language)s, and the league takes only %(allowed)s.")
            % {"language": language_title(program.language), "allowed": allowed},
            "file",
        )
    if problem := why_language_is_missing(program.language):
        missing = message("language_missing", language=language_title(program.language), problem=problem)
        raise Refusal(translated(missing), "file")
    try:
        return store_program(program)
    except OSError as error:
        logger.exception("Can't store an upload")
        raise Refusal(
            _("The site can't store files now (%(cause)s). Tell an organiser.") % {"cause": error.strerror}
        ) from error


@transaction.atomic
def _add(
    user: User,
    league: League,
    bot: Bot | None,
    name: str,
    source: StoredProgram,
    sha256: str,
    as_sent: dict[str, object],
    *,
    note: str,
    rebuild: bool,
) -> tuple[Version, bool]:
    """Adds the version. It checks everything again under the locks, as much may have changed meanwhile."""
    lock_user(user)
    league = lock_league(league.pk)
    user.forget_roles()
    visible_league(user, league.slug)
    bot = bot or _named(user, league, name)
    bot = bot and lock_bot(bot.pk)
    if bot and not bot.is_owned_by(user):
        raise Refusal(_("You are no longer on this bot's team."))
    require_changeable(league, bot, user)
    require_admitted(league, user)
    _check_quotas(user, league, bot)
    bot = bot or Bot.objects.create(league=league, owner=user, name=name)
    Bot.objects.filter(pk=bot.pk).update(returning=bot.retired)
    add_member(league, user)
    if not StoredProgram.objects.filter(pk=source.pk).select_for_update(no_key=True).exists():
        raise _SourceErased
    version = bot.versions.filter(source=source).first()
    is_new = version is None
    if version is None:
        version = add_version(bot, source)
    if note and not version.note:
        version.note = note
        version.save(update_fields=["note"])
    # The limits or the site may have changed since a rejection, so the same file gets another check.
    if is_new or version.status == Version.Status.REJECTED:
        version.status, version.error, version.error_message = Version.Status.CHECKING, "", None
        version.as_sent, version.description = as_sent, None
        version.save(update_fields=["status", "error", "error_message", "as_sent", "description"])
        Check.objects.create(version=version, requested_by=user)
    elif rebuild:
        Check.objects.create(version=version, requested_by=user)
    version.uploads.create(sha256=sha256, sent_by=user)
    choose_version(version)
    return version, is_new


def _check_quotas(user: User, league: League, bot: Bot | None) -> None:
    if bot is None or bot.retired:
        require_room(league, bot.owner if bot else user)
    since = timezone.now() - timedelta(hours=1)
    recent = Upload.objects.filter(sent_by=user, version__bot__league=league, received_at__gt=since)
    if recent.count() >= league.uploads_an_hour:
        raise TooMany(
            ngettext(
                "This league takes %(count)s upload an hour from you. Try again later.",
                "This league takes %(count)s uploads an hour from you. Try again later.",
                league.uploads_an_hour,
            )
            % {"count": league.uploads_an_hour}
        )
