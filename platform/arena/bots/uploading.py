"""From a file to a version that waits for its check."""

import logging
import unicodedata
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from arena.accounts.models import User
from arena.bots.models import LONGEST_NAME, Bot, Check, StoredProgram, Version
from arena.bots.store import store_program
from arena.bots.trust import why_no_uploads
from arena.bots.versions import add_version, choose_version
from arena.jobs.broker import wake_worker
from arena.jobs.hosts import why_language_is_missing
from arena.leagues.models import League
from arena.web.refusal import Refusal, TooMany
from bots_sandbox import LANGUAGES, BadUpload
from bots_sandbox.uploads import read_upload

logger = logging.getLogger(__name__)

MOST_BOTS = 100
MOST_UPLOADS_AN_HOUR = 300
_JOINERS = "\u200c\u200d"  # some scripts and emoji need them


def upload(owner: User, league: League, name: str, file_name: str, content: bytes) -> tuple[Version, bool]:
    """The version that holds this program, and whether it is new. Raises Refusal."""
    if reason := why_no_uploads(owner):
        raise Refusal(reason)
    name = _tidy_name(name)
    _check_quotas(owner, league, name)
    try:
        program = read_upload(file_name, content, league.upload_limits)
    except BadUpload as error:
        raise Refusal(str(error), "file") from None
    if problem := why_language_is_missing(program.language):
        raise Refusal(f"This site can't run {LANGUAGES[program.language].title}: {problem}", "file")
    try:
        source = store_program(program)
    except OSError as error:
        logger.exception("Can't store an upload")
        raise Refusal(f"The site can't store files now ({error.strerror}). Tell an organiser.") from error
    return _add(owner, league, name, source)


@transaction.atomic
def _add(owner: User, league: League, name: str, source: StoredProgram) -> tuple[Version, bool]:
    bot, _ = Bot.objects.select_for_update().get_or_create(league=league, owner=owner, name=name)
    version = bot.versions.filter(source=source).first()
    is_new = version is None
    if version is None:
        version = add_version(bot, source)
    # The limits or the site may have changed since a rejection, so the same file gets another check.
    if is_new or version.status == Version.Status.REJECTED:
        version.status, version.error = Version.Status.CHECKING, ""
        version.save(update_fields=["status", "error"])
        Check.objects.create(version=version)
        wake_worker()
    choose_version(version)
    return version, is_new


def _tidy_name(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    visible = name.translate(dict.fromkeys(map(ord, _JOINERS)))
    if not visible or len(name) > LONGEST_NAME or not visible.isprintable():
        raise Refusal(f"A bot's name is 1 to {LONGEST_NAME} visible characters.", "name")
    return name


def _check_quotas(owner: User, league: League, name: str) -> None:
    if owner.bots.filter(league=league).exclude(name=name).count() >= MOST_BOTS:
        raise TooMany(
            f"You have {MOST_BOTS} bots in this league, the limit. Upload a new version of one.", "name"
        )
    recent = Check.objects.filter(
        version__bot__owner=owner, created_at__gt=timezone.now() - timedelta(hours=1)
    )
    if recent.count() >= MOST_UPLOADS_AN_HOUR:
        raise TooMany(
            f"You have made {MOST_UPLOADS_AN_HOUR} uploads within an hour, the limit. Try again later."
        )
