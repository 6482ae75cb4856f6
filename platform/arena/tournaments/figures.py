"""How a tournament's figures are written."""

import functools

_QUARTERS = ("", "¼", "½", "¾")


@functools.lru_cache(maxsize=256)
def fraction(points: float) -> str:
    """Formats points as a whole number and a fraction, such as 3½. They are multiples of a quarter."""
    whole, quarters = divmod(round(points * 4), 4)
    return f"{whole or ('' if quarters else 0)}{_QUARTERS[quarters]}"
