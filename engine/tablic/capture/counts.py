"""A multiset of cards, packed into one integer.

Cards that capture alike are of one *kind*, and each kind has a byte that counts its cards. Adding and
subtracting multisets is then plain arithmetic: `part` fits in `whole` if `(whole - part) & BORROWS` is 0.
"""

Counts = int

KINDS = 13
TWO_OR_MORE = int.from_bytes(b"\xfe" * KINDS)
"""Shares a bit with every multiset that holds a kind more than once."""
BORROWS = int.from_bytes(b"\x80" * KINDS)


def one(kind: int) -> Counts:
    return 1 << 8 * kind


def every(kind: int) -> Counts:
    """Returns a mask that keeps the cards of one kind."""
    return 0xFF << 8 * kind


def highest_kind(counts: Counts) -> int:
    return (counts.bit_length() - 1) >> 3


def by_kind(counts: Counts) -> bytes:
    return counts.to_bytes(KINDS, "little")
