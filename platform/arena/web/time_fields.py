"""Reads local times from forms and from the API."""

import re
from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext
from rest_framework import serializers

from arena.web.zones import zone_names

_REGIONS = ("Africa", "America", "Antarctica", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
_DOTTED = re.compile(r"(\d{1,2})\. ?(\d{1,2})\. ?(\d{4})\.?,? (\d{1,2})[:.](\d\d)")
_ISO = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)[ T](\d\d?):(\d\d)")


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


def offer_zones(choice: forms.BoundField, *, asks_the_browser: bool) -> None:
    """Fills a choice of time zones. With `asks_the_browser`, a first page selects the reader's own."""
    field: Any = choice.field
    field.choices = [(name, name.replace("_", " ")) for name in sorted(zone_names())]
    # Any name is accepted, since browsers report old ones too, but the list leaves the odd ones out.
    field.widget.choices = [
        (name, label)
        for name, label in field.choices
        if name.partition("/")[0] in _REGIONS or name in ("UTC", choice.value())
    ]
    if asks_the_browser:
        field.widget.attrs["data-readers-zone"] = True


class LocalOrAbsoluteTime(serializers.DateTimeField):
    """ISO 8601. One without an offset stays so, to be read in the zone of what it belongs to."""

    def to_internal_value(self, value: Any) -> datetime:
        try:
            if isinstance(value, str) and (parsed := parse_datetime(value.strip())):
                return parsed
        except ValueError:
            pass
        raise serializers.ValidationError(gettext("Give a time like 2027-03-01T18:00:00+01:00."))
