"""Times and lists of points, as people type them."""

import re
from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from tablic.tournament.plan import MAX_ENTRANTS

_DOTTED = re.compile(r"(\d{1,2})\. ?(\d{1,2})\. ?(\d{4})\.?,? (\d{1,2})[:.](\d\d)")
_ISO = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)[ T](\d\d?):(\d\d)")


def read_points(text: str) -> list[float]:
    """Reads points by place. A decimal comma is refused, since 10,8 could be one number or two."""
    words = [word for word in re.split(r",?\s+|;", text) if word]
    if len(words) > MAX_ENTRANTS or not all(
        re.fullmatch(r"[0-9]{1,4}(\.[0-9]{1,2})?", word) for word in words
    ):
        raise ValidationError(gettext("Write numbers with spaces between them, as in 10 7.5 5."))
    return [float(word) for word in words]


def read_local_time(text: str) -> datetime:
    """Reads a date and time as people type them, without a zone."""
    text = " ".join(text.removeprefix("\ufeff").split())
    try:
        if found := _DOTTED.fullmatch(text):
            day, month, year, hour, minute = found.groups()
        elif found := _ISO.fullmatch(text.removesuffix(":00") if text.count(":") == 2 else text):
            year, month, day, hour, minute = found.groups()
        else:
            raise ValueError
        return datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{hour:0>2}:{minute}")
    except ValueError:
        message = gettext("“%(text)s” is no date and time. Write one like 2027-03-01 18:00.")
        raise ValidationError(message % {"text": text[:40]}) from None


class LocalTimeField(forms.Field):
    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        return read_local_time(value) if value and value.strip() else None


class LocalTimesField(forms.Field):
    widget = forms.Textarea({"rows": 3, "placeholder": "2027-03-01 18:00"})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(f"{each:%Y-%m-%d %H:%M}" for each in value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[datetime]:
        return [read_local_time(line) for line in (value or "").splitlines() if line.strip()]
