"""Texts that are stored now, in a JSON field, and read later in each reader's language."""

from datetime import datetime
from typing import Any

from django.utils import formats, timezone
from django.utils.translation import gettext, ngettext

Phrase = dict[str, Any]


def phrase(text: str, /, **values: object) -> Phrase:
    """Makes a text to store. A value is a string, a number, an aware datetime or another phrase."""
    return {
        "text": text,
        "values": {
            name: {"moment": value.isoformat()} if isinstance(value, datetime) else value
            for name, value in values.items()
        },
    }


def counted_phrase(singular: str, plural: str, count: int, /, **values: object) -> Phrase:
    """Makes a text with plural forms. The number is `%(count)s`."""
    return phrase(singular, count=count, **values) | {"plural": plural}


def say(stored: Phrase) -> str:
    """Writes a stored text in the active language and time zone, as plain text."""
    if "moment" in stored:
        return moment(datetime.fromisoformat(stored["moment"]))
    values = {name: say(each) if isinstance(each, dict) else each for name, each in stored["values"].items()}
    if "plural" in stored:
        return ngettext(stored["text"], stored["plural"], stored["values"]["count"]) % values
    return gettext(stored["text"]) % values


def moment(instant: datetime) -> str:
    shown = formats.date_format(timezone.localtime(instant), "DATETIME_FORMAT")
    return f"{shown} ({timezone.get_current_timezone_name()})"
