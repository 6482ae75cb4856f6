"""The code that staff handed out, which comparisons leave out."""

import contextlib
import json
from collections.abc import Iterator

from django.db import transaction
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues.access import require_open
from arena.leagues.log import log_act
from arena.leagues.managing.copying import LeagueCopy, save_clone
from arena.leagues.models import League
from arena.similarity import phrases
from arena.similarity.fingerprinting.fingerprints import MAX_TOKENS, Hashes, pack, runs, union
from arena.similarity.fingerprinting.tokens import SYNTAXES
from arena.similarity.models import BaseFile
from arena.similarity.report import compare_soon
from arena.translation.coded_messages import translated
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name
from bots_sandbox import LANGUAGES, BadUpload
from bots_sandbox.uploads import UploadLimits
from bots_sandbox.uploads.archives import unpack
from bots_sandbox.uploads.recognise import refuse_other_formats
from bots_sandbox.uploads.source import normalise_source

MAX_BASE_FILES = 20
_LIMITS = UploadLimits()
_LANGUAGE_OF = {
    suffix: name
    for name in SYNTAXES
    for suffix in (*LANGUAGES[name].suffixes, *LANGUAGES[name].header_suffixes)
}


def add_base_file(by: User, league: League, name: str, content: bytes) -> None:
    """Adds a source file or an archive as a base file, and queues a new similarity report."""
    require_open(league)
    try:
        hashes = hashes_of_handout(name, content)
    except BadUpload as error:
        raise Refusal(translated(error), "file") from None
    with transaction.atomic():
        require_open(League.objects.select_for_update(no_key=True).get(pk=league.pk))
        if league.base_files.count() >= MAX_BASE_FILES:
            raise TooMany(_("A league can have %(most)s base files at most.") % {"most": MAX_BASE_FILES})
        added = league.base_files.create(name=tidy_name(name[:100], 100), hashes=pack(hashes))
        log_act(league, by, phrases.BASE_FILE_ADDED(name=added.name))
        compare_soon(league)


def hashes_of_handout(name: str, content: bytes) -> Hashes:
    """Hashes the source code in a file or an archive. Raises BadUpload or Refusal."""
    found, room = [], MAX_TOKENS
    for language, text in _sources_in(name, content):
        found.append(runs(language, text, room))
        if not (room := room - found[-1].tokens_read):
            raise Refusal(_("That is more code than is compared of any bot. Add it in parts."), "file")
    hashes = union(each.hashes for each in found)
    if not len(hashes):
        raise Refusal(_("There is no source code in it, or too little to leave out."), "file")
    return hashes


def _sources_in(name: str, content: bytes) -> Iterator[tuple[str, str]]:
    """Yields each text with its language. A lone file with no known suffix is read as each language."""
    _LIMITS.check_packed(len(content))
    files = unpack(content, _LIMITS)
    if files is None:
        refuse_other_formats(content, name)
    for path, source in ({name: content} if files is None else files).items():
        suffix = "." + path.lower().removesuffix(".txt").rpartition(".")[2]
        if suffix == ".ipynb":
            yield "python", _code_cells(source)
        elif files is None or suffix in _LANGUAGE_OF:
            with contextlib.suppress(BadUpload):  # data under a source's name
                text = normalise_source(path, source).decode()
                for language in [_LANGUAGE_OF[suffix]] if suffix in _LANGUAGE_OF else SYNTAXES:
                    yield language, text


def _code_cells(notebook: bytes) -> str:
    try:
        cells = json.loads(notebook[: _LIMITS.packed])["cells"]
        return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""


@transaction.atomic
def remove_base_file(by: User, base_file: BaseFile) -> None:
    require_open(League.objects.select_for_update(no_key=True).get(pk=base_file.league_id))
    if not BaseFile.objects.filter(pk=base_file.pk).exists():
        return
    log_act(base_file.league, by, phrases.BASE_FILE_REMOVED(name=base_file.name))
    compare_soon(base_file.league)
    base_file.delete()


def copy_base_files(copy: LeagueCopy) -> None:
    for base_file in copy.old.base_files.all():
        save_clone(base_file, league=copy.new)
