"""Reads a number that a request sends outside a form, such as an id in a button or a query."""

from django import forms

from arena.web.converters import MAX_ID


def whole_number(text: str | None, maximum: int = MAX_ID) -> int | None:
    """Returns None unless the text is a whole number from 0 to the maximum."""
    try:
        return int(forms.IntegerField(min_value=0, max_value=maximum).clean(text))
    except forms.ValidationError:
        return None
