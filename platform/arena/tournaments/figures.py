"""How a tournament's figures are written."""

_QUARTERS = ("", "¼", "½", "¾")


def fraction(points: float) -> str:
    """Points and tie-breaks come in quarters."""
    whole, quarters = divmod(round(points * 4), 4)
    return f"{whole or ('' if quarters else 0)}{_QUARTERS[quarters]}"
