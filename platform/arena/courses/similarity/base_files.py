"""The code that staff handed out, which comparisons leave out."""

from django.db import transaction
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.fingerprints import every_hash, pack
from arena.bots.models import BaseFile
from arena.courses.similarity.report import compare_soon
from arena.leagues.access import require_open
from arena.leagues.models import League
from arena.leagues.staff_log import log_act
from arena.translation.coded_messages import translated
from arena.translation.phrases import phrase
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name
from bots_sandbox import BadUpload
from bots_sandbox.limits import MIB
from bots_sandbox.uploads import UploadLimits, read_upload

MOST_BASE_FILES = 20
_LIMITS = UploadLimits(2 * MIB, 2 * MIB)


def add_base_file(by: User, league: League, name: str, content: bytes) -> None:
    """Takes anything that could be uploaded as a bot, and compares the league again without its code."""
    require_open(league)
    if league.base_files.count() >= MOST_BASE_FILES:
        raise TooMany(_("A league can have %(most)s base files at most.") % {"most": MOST_BASE_FILES})
    try:
        hashes = every_hash(read_upload(name, content, _LIMITS))
    except BadUpload as error:
        raise Refusal(translated(error), "file") from None
    with transaction.atomic():
        added = league.base_files.create(name=tidy_name(name[:100], 100), hashes=pack(hashes))
        log_act(league, by, phrase("Added the base file %(name)s.", name=added.name))
        compare_soon(league)


@transaction.atomic
def remove_base_file(by: User, base_file: BaseFile) -> None:
    require_open(base_file.league)
    log_act(base_file.league, by, phrase("Removed the base file %(name)s.", name=base_file.name))
    compare_soon(base_file.league)
    base_file.delete()
