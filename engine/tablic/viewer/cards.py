"""The deck as SVG. It uses no font and no style sheet, so it looks alike everywhere and passes any CSP."""

import functools
from html import escape

from tablic.deck import DECK, FACES, Card
from tablic.viewer.artwork import BACK, INK, PAPER, PIPS, RANK_STROKES, RED, SUIT_SHAPES, court

WIDTH, HEIGHT = 100, 140
_BLANK = f'<rect x=".5" y=".5" width="99" height="139" rx="8" fill="{PAPER}" stroke="#a9a294"/>'
_UPSIDE_DOWN = "rotate(180 50 70)"


def card_svg(card: Card | None, label: str = "", width: int = 56) -> str:
    """Returns a whole picture of one card, or of a back. `label` is what a screen reader says."""
    name = escape(label or (card.pretty if card else ""))
    role = f'role="img" aria-label="{name}"' if name else 'aria-hidden="true"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="playing-card" viewBox="0 0 {WIDTH} {HEIGHT}" '
        f'width="{width}" height="{width * HEIGHT // WIDTH}" {role}>{_drawing(card)}</svg>'
    )


@functools.cache
def sprite() -> str:
    """Returns the pictures that a page includes once, for `<use href="#card-TD">` and `#card-back`."""
    symbols = "".join(
        f'<symbol id="card-{card or "back"}" viewBox="0 0 {WIDTH} {HEIGHT}">{_drawing(card)}</symbol>'
        for card in (*DECK, None)
    )
    return f'<svg class="sprite" width="0" height="0" aria-hidden="true">{symbols}</svg>'


def _drawing(card: Card | None) -> str:
    if card is None:
        return _BLANK + BACK
    colour = RED if card.suit in "DH" else INK
    half = (
        f'<path transform="translate(7 8)" d="{RANK_STROKES[card.rank]}" fill="none" stroke="{colour}" '
        f'stroke-width="4.2" stroke-linecap="round" stroke-linejoin="round"/>{_pip(card, 16, 46, 17)}'
    )
    if card.rank in FACES:
        half, middle = court(card) + half, ""
    elif card.rank == "A":
        ring = f'<circle cx="50" cy="70" r="25" fill="none" stroke="{colour}" stroke-dasharray="1 3.36"/>'
        middle = ring + _pip(card, 50, 70, 38)
    else:
        middle = "".join(_pip(card, x, y, 20) for x, y in PIPS[card.rank])
    return f'{_BLANK}<g fill="{colour}">{half}<g transform="{_UPSIDE_DOWN}">{half}</g>{middle}</g>'


def _pip(card: Card, x: float, y: float, size: float) -> str:
    scale = size / 20 * (-1 if y > HEIGHT / 2 else 1)
    return f'<path transform="translate({x} {y})scale({scale:g})" d="{SUIT_SHAPES[card.suit]}"/>'
