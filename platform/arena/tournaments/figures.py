"""How a tournament's figures are written."""

import functools

_QUARTERS = ("", "¼", "½", "¾")


@functools.lru_cache(maxsize=256)
def fraction(points: float) -> str:
    """Points and tie-breaks come in quarters."""
    whole, quarters = divmod(round(points * 4), 4)
    return f"{whole or ('' if quarters else 0)}{_QUARTERS[quarters]}"
