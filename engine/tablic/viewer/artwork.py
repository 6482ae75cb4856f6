"""The drawings that cards are made of, on a card of 100 by 140."""

from tablic.deck import Card

PAPER, INK, RED = "#fffdf7", "#1d2129", "#c4202b"
_GOLD, _SKIN, _BLUE, _BROWN, _GREY = "#e5b13a", "#f8dcbc", "#2b4c7e", "#6b4226", "#e4e1da"

# Each fills a square of 20 around the origin. Their outlines differ enough to need no colour.
SUIT_SHAPES = {
    "C": "M0-10a4.5 4.5 0 0 1 3 7.9L1.4-.4A4.5 4.5 0 1 1 1.1 3.6Q1.2 8 4 10H-4Q-1.2 8-1.1 3.6"
    "A4.5 4.5 0 1 1-1.4-.4L-3-2.1A4.5 4.5 0 0 1 0-10Z",
    "D": "M0-10.5Q3.5-4.5 8 0Q3.5 4.5 0 10.5Q-3.5 4.5-8 0Q-3.5-4.5 0-10.5Z",
    "H": "M0 10C-3 5-9.5 1-9.5-4.2C-9.5-10-2-11 0-4.8C2-11 9.5-10 9.5-4.2C9.5 1 3 5 0 10Z",
    "S": "M0-10.5C3-5.5 9-2.5 9 2.3C9 7 3 7.6 1 4Q1.3 8 4 10H-4Q-1.3 8-1 4C-3 7.6-9 7-9 2.3"
    "C-9-2.5-3-5.5 0-10.5Z",
}

# Pen strokes in a box of 18 by 25.
RANK_STROKES = {
    "A": "M0 25L9 0L18 25M3.5 17H14.5",
    "2": "M1.5 6C2-2 16.5-2 16.5 6.5C16.5 13 4 17 1.5 25H17",
    "3": "M2 0H16L8 10C20 9 20 25 8.5 25Q3 25 1 21",
    "4": "M13.5 25V0L0 18H18.5",
    "5": "M16 0H4L2.5 11C9 7 17 10 17 17C17 26 5 27.5 1.5 21.5",
    "6": "M13 0Q2 4 1.2 17A7.8 8 0 0 0 16.8 17A7.8 7.5 0 0 0 1.5 15.5",
    "7": "M1 0H17Q8 11 6.5 25",
    "8": "M9 11A6.3 5.5 0 1 1 9.01 11A7.8 7 0 1 1 9 11",
    "9": "M5 25Q16 21 16.8 8A7.8 8 0 0 0 1.2 8A7.8 7.5 0 0 0 16.5 9.5",
    "T": "M-2 3L1.5 0V25M8.5 6A5.5 6 0 0 1 19.5 6V19A5.5 6 0 0 1 8.5 19Z",
    "J": "M8 0H15V17.5C15 27.5 2 27.5 2 18.5",
    "Q": "M.5 9A8.5 9 0 0 1 17.5 9V15A8.5 9 0 0 1 .5 15ZM10 17L18.5 26",
    "K": "M2 0V25M16.5 0L2 15M7.5 10L17.5 25",
}


def _columns(*heights: int) -> list[tuple[int, int]]:
    return [(x, y) for x in (39, 61) for y in heights]


PIPS = {
    "2": [(50, 36), (50, 104)],
    "3": [(50, 32), (50, 70), (50, 108)],
    "4": _columns(34, 106),
    "5": [*_columns(34, 106), (50, 70)],
    "6": _columns(30, 70, 110),
    "7": [*_columns(28, 70, 112), (50, 49)],
    "8": [*_columns(28, 70, 112), (50, 49), (50, 91)],
    "9": [*_columns(22, 50, 90, 118), (50, 70)],
    "T": [*_columns(20, 56, 84, 120), (50, 38), (50, 102)],
}


def _shape(outline: str, fill: str = "none") -> str:
    return f'<path d="{outline}" fill="{fill}"/>'


def _dots(fill: str, radius: float, *centres: tuple[float, float]) -> str:
    return "".join(f'<circle cx="{x}" cy="{y}" r="{radius}" fill="{fill}"/>' for x, y in centres)


_HEAD = _shape("M-10 26V37Q-10 49 0 50Q10 49 10 37V26Z", _SKIN)
_EYES = _dots(INK, 0.8, (-4.5, 34), (4.5, 34)) + _shape("M-7 31.2H-2.5M7 31.2H2.5M0 35L-1.2 39H.8")
_MOUSTACHE = "M0 40.5Q-5 39-9 42Q-4 45 0 42.5Q4 45 9 42Q5 39 0 40.5Z"


def _king(cloth: str) -> str:
    return (
        _shape("M-11 25Q-17 38-14 48H14Q17 38 11 25Z", _GREY)
        + _shape("M-19 52L-11 48H11L19 52L9 70H-9Z", PAPER)
        + _dots(INK, 0.6, (-13, 55), (13, 55), (-9, 62), (9, 62))
        + _HEAD
        + _shape("M-10 37Q-12 55 0 62Q12 55 10 37Q7 43 0 41Q-7 43-10 37Z", _GREY)
        + _shape(_MOUSTACHE, _GREY)
        + _shape("M-2 46.5H2")
        + _EYES
        + _shape("M-12 27L-16 11L-7 18L0 8L7 18L16 11L12 27Z", _GOLD)
        + _dots(cloth, 1.8, (0, 21.5), (-16, 10), (16, 10), (0, 7))
    )


def _queen(cloth: str) -> str:
    """Paints the queen, who wears a necklace of ducats."""
    return (
        _shape("M0 19Q-16 19-15 38Q-15 48-19 54H19Q15 48 15 38Q16 19 0 19Z", _BROWN)
        + _shape("M-4 47V51L-13 54Q-10 67 0 68Q10 67 13 54L4 51V47Z", _SKIN)
        + _HEAD
        + _shape("M-11 35Q-3 31 0 25Q3 31 11 35V23H-11Z", _BROWN)
        + _dots(INK, 0.8, (-4.5, 35.5), (4.5, 35.5))
        + _shape("M0 37L-1 40.5H.6")
        + f'<path d="M-3 44Q0 42.5 3 44Q0 47.5-3 44Z" fill="{RED}" stroke="none"/>'
        + _shape("M-11 24L-13 14L-6 18L0 10L6 18L13 14L11 24Q0 20-11 24Z", _GOLD)
        + _dots(cloth, 1.5, (0, 17.5))
        + _dots(_GOLD, 2, (-8, 56), (8, 56), (-4.5, 59.5), (4.5, 59.5), (0, 61), (-11, 42), (11, 42))
    )


def _jack(cloth: str) -> str:
    """Paints the jack, who wears a šajkača and a braided waistcoat."""
    return (
        _shape("M-9 49H9L6 70H-6Z", PAPER)
        + _shape("M-5 48L0 55L5 48Z", _SKIN)
        + _shape("M-11 25Q-14 34-10 39H10Q14 34 11 25Z", _BROWN)
        + _HEAD
        + _EYES
        + _shape(_MOUSTACHE, _BROWN)
        + _shape("M-2 46H2")
        + _shape("M-13 28L-12 14Q-6 12 0 17Q6 12 12 14L13 28Q0 25-13 28Z", cloth)
        + f'<path d="M-11.5 22Q0 21 0 25Q0 21 11.5 22M-18 58h7M-19 62h8M-20 66h10M18 58h-7M19 62h-8'
        f'M20 66h-10" fill="none" stroke="{_GOLD}" stroke-width="1.5"/>' + _dots(_GOLD, 1.3, (0, 60), (0, 65))
    )


def court(card: Card) -> str:
    """Returns the upper half of a jack, a queen or a king."""
    cloth = RED if card.suit in "DH" else _BLUE
    figure = {"J": _jack, "Q": _queen, "K": _king}[card.rank](cloth)
    shoulders = _shape("M-25 70Q-25 52-9 49H9Q25 52 25 70Z", cloth)
    return (
        f'<g transform="translate(50 0)" stroke="{INK}" stroke-width=".8" stroke-linejoin="round" '
        f'stroke-linecap="round">{shoulders}{figure}</g>'
        f'<path d="M24 68.5H76V70.2H24Z" fill="{_GOLD}"/>'
    )


def _stepped_diamond(x: int, y: int, steps: int, fill: str) -> str:
    outline = (
        "h3" + "v3h3" * steps + "v3" + "h-3v3" * steps + "h-3" + "v-3h-3" * steps + "v-3" + "h3v-3" * steps
    )
    return f'<path d="M{x - 1.5} {y - 3 * steps - 1.5}{outline}z" fill="{fill}"/>'


# After the kilims of Pirot.
BACK = (
    '<rect x="5" y="5" width="90" height="130" rx="4.5" fill="#8f1d26"/>'
    f'<rect x="10" y="10" width="80" height="120" fill="none" stroke="{_GOLD}" stroke-width="2" '
    'stroke-dasharray="4 4"/>'
    + "".join(
        _stepped_diamond(50, 70, steps, fill)
        for steps, fill in ((11, PAPER), (9, "#1f3557"), (6, _GOLD), (4, "#8f1d26"), (1, PAPER))
    )
    + "".join(
        _stepped_diamond(x, y, steps, fill)
        for x, y in ((26, 28), (74, 28), (26, 112), (74, 112))
        for steps, fill in ((3, _GOLD), (1, "#1f3557"))
    )
)
