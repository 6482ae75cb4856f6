"""Reads a number that a request sends outside a form, such as an id in a button or a query."""

from django import forms

from arena.web.converters import MAX_ID

_FIELD = forms.IntegerField(min_value=0, max_value=MAX_ID)


def whole_number(text: str | None) -> int | None:
    """Returns None unless the text is a whole number, from 0 up to the largest possible id."""
    try:
        return int(_FIELD.clean(text))
    except forms.ValidationError:
        return None
