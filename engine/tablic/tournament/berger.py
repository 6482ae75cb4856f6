"""Berger tables: the order in which everyone meets everyone."""


def berger_rounds(size: int) -> int:
    return size - 1 + size % 2


def berger_round(size: int, number: int) -> list[tuple[int, ...]]:
    """The pairs of a round, counted from 1. In an odd field, the one who sits out stands alone."""
    circle = berger_rounds(size)
    fixed = circle + 1
    pivot = (number - 1) * (fixed // 2) % circle
    first = (pivot + 1, fixed) if number % 2 else (fixed, pivot + 1)
    others = [((pivot + step) % circle + 1, (pivot - step) % circle + 1) for step in range(1, fixed // 2)]
    return [tuple(each for each in first if each <= size), *others]
