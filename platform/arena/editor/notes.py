"""An author's note on a version."""

from arena.bots.models import MAX_NOTE_LENGTH, Version
from arena.leagues.access import require_open
from arena.web.text import tidy_text


def tidy_note(note: str) -> str:
    return tidy_text(" ".join(note.split()), MAX_NOTE_LENGTH, "note")


def set_note(version: Version, note: str) -> None:
    require_open(version.bot.league)
    Version.objects.filter(pk=version.pk).update(note=tidy_note(note))
