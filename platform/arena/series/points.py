"""Lists of points by place, as people type them."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from tablic.tournament.plan import MAX_ENTRANTS


def read_points(text: str) -> list[float]:
    """Reads points by place. A decimal comma is refused, since 10,8 could be one number or two."""
    words = [word for word in re.split(r",?\s+|;", text) if word]
    if len(words) > MAX_ENTRANTS or not all(
        re.fullmatch(r"[0-9]{1,4}(\.[0-9]{1,2})?", word) for word in words
    ):
        raise ValidationError(gettext("Write numbers with spaces between them, as in 10 7.5 5."))
    return [float(word) for word in words]
