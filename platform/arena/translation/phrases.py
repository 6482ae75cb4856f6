"""Texts that are stored now and read later, each time in the reader's language.

What is stored, in a JSON field, is a code and parameters. So a text can be reworded, but its code never
changes. An app declares its texts in its `phrases.py`, and the engine and the sandbox in `messages.py`.
"""

import functools
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils import formats, timezone
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext, ngettext

import bots_sandbox.messages
import tablic.messages

Phrase = dict[str, Any]

ENGINE_TEXTS = bots_sandbox.messages.TEXTS | tablic.messages.TEXTS


@dataclass(frozen=True)
class PhraseKind:
    code: str
    english: str
    plural: str = ""

    def __call__(self, **parameters: object) -> Phrase:
        """Makes a phrase to store. A parameter is a string, a number, an aware datetime or another phrase."""
        stored = {
            name: {"moment": value.isoformat()} if isinstance(value, datetime) else value
            for name, value in parameters.items()
        }
        return {"code": self.code, "parameters": stored}


_KINDS = {code: PhraseKind(code, english) for code, english in ENGINE_TEXTS.items()}


def declare_phrase(code: str, english: str) -> PhraseKind:
    return _declare(PhraseKind(code, english))


def declare_counted_phrase(code: str, singular: str, plural: str) -> PhraseKind:
    """Declares a text with plural forms, which its parameter `count` chooses from."""
    return _declare(PhraseKind(code, singular, plural))


def _declare(kind: PhraseKind) -> PhraseKind:
    if _KINDS.setdefault(kind.code, kind) != kind:
        raise ValueError(f"Two texts have the code {kind.code}.")
    return kind


PLAIN_TEXT = _declare(PhraseKind("plain_text", "%(text)s"))
"""A phrase for text that is shown as it is, untranslated."""


@functools.cache
def phrase_kinds() -> dict[str, PhraseKind]:
    autodiscover_modules("phrases")
    return _KINDS


def is_phrase(value: object) -> bool:
    return (
        isinstance(value, dict) and value.keys() == {"code", "parameters"} and value["code"] in phrase_kinds()
    )


def say(stored: Phrase) -> str:
    """Writes a stored phrase in the active language and time zone, as plain text."""
    if "moment" in stored:
        return moment(datetime.fromisoformat(stored["moment"]))
    kind, parameters = phrase_kinds()[stored["code"]], stored["parameters"]
    text = ngettext(kind.english, kind.plural, parameters["count"]) if kind.plural else gettext(kind.english)
    return text % {name: say(each) if isinstance(each, dict) else each for name, each in parameters.items()}


def moment(instant: datetime) -> str:
    shown = formats.date_format(timezone.localtime(instant), "DATETIME_FORMAT")
    return f"{shown} ({timezone.get_current_timezone_name()})"
