"""Saving a draft, and making a version of it."""

from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.services import lock_user
from arena.bots import uploading
from arena.bots.models import MAX_NAME_LENGTH, Bot, Version
from arena.bots.services import tidy_note
from arena.editor.code import Code, as_upload, entry_of, left_out_of, paths_of
from arena.editor.models import Draft
from arena.editor.targets import EditorTarget
from arena.web.refusal import Refusal
from arena.web.text import tidy_name


class ChangedElsewhere(Exception):
    """Another tab or device has saved the draft since this one read it."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.draft = draft


@transaction.atomic
def save_draft(target: EditorTarget, code: Code, revision: int, writer: str) -> Draft:
    """Saves the draft.

    Raises ChangedElsewhere if another tab has saved it since `revision`. `writer` identifies the tab.
    """
    lock_user(target.user)
    draft = target.drafts.first() or Draft(**target.key, revision=revision)
    if draft.code == code:
        return draft
    if draft.revision != revision and draft.writer != writer:
        raise ChangedElsewhere(draft)
    draft.code, draft.revision, draft.writer, draft.saved_at = (
        code,
        draft.revision + 1,
        writer,
        timezone.now(),
    )
    draft.save()
    return draft


class Submitted(NamedTuple):
    version: Version
    is_new: bool
    unused_note: str
    """The submitted note, if it was not saved because the version already had one."""
    left_out: list[str]
    """The files that are no part of the program, such as its tests."""


def submit(target: EditorTarget, code: Code, name: str, note: str, writer: str) -> Submitted:
    """Uploads the code as a version, and deletes the draft unless some of its files were left out.

    Raises Refusal or DamagedFile.
    """
    name, note = target.bot.name if target.bot else tidy_name(name, MAX_NAME_LENGTH), tidy_note(note)
    if not target.bot and Bot.objects.owned_by(target.user).filter(league=target.league, name=name).exists():
        raise Refusal(_("You already have a bot of this name here. Choose another name."), "name")
    content = as_upload(code, target.bot)
    version, is_new = uploading.upload(
        target.user, target.league, name, "bot.zip", content, target.bot, entry=entry_of(code), note=note
    )
    unused_note = note if version.note and version.note != note else ""
    stored = paths_of(version)
    _end_draft(target, code, writer, version, stored)
    return Submitted(version, is_new, unused_note, left_out_of(version, stored, code))


@transaction.atomic
def _end_draft(target: EditorTarget, code: Code, writer: str, version: Version, stored: set[str]) -> None:
    lock_user(target.user)
    draft = target.drafts.first()
    if draft and (draft.code == code or (writer and draft.writer == writer)):  # else it is another tab's work
        draft.delete()
    if not stored.issuperset(code["files"]):
        base = version.number if stored.issuperset(code["kept"]) else code["base"]
        remaining = {"code": code | {"base": base}, "revision": draft.revision + 1 if draft else 1}
        Draft.objects.get_or_create(
            **EditorTarget(target.user, target.league, version.bot).key, defaults=remaining
        )
