"""Arithmetic on points. It is decimal, and rounds halves up, so that it agrees with a spreadsheet."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal

MAX_POINTS = 10_000
_HUNDREDTH = Decimal("0.01")


def exact(number: float) -> Decimal:
    """Gives the decimal that was typed. A stored float holds its first twelve digits faithfully."""
    return Decimal(f"{number:.12g}")


def written(points: float) -> str:
    """Formats points without trailing zeros, such as 10, 7.5 or 3.125."""
    return f"{exact(points):f}"


def total(parts: Iterable[float]) -> float:
    return float(sum(map(exact, parts)))


def after_penalty(points: float, share_a_day: float, days: int) -> float:
    """Takes a share off for each late day, and rounds to hundredths. Full marks are never rounded."""
    if not (days and share_a_day):
        return points
    left = exact(points) * max(1 - days * exact(share_a_day), Decimal(0))
    return min(float(left.quantize(_HUNDREDTH, ROUND_HALF_UP)), points)
