"""The picture that a chat or a social network shows for a shared link. It gives no result away."""

import base64
import functools
import textwrap
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.text import Truncator
from resvg_py import svg_to_bytes

from arena.web.emblems import emblem_svg
from tablic import cards
from tablic.viewer.cards import card_svg

SHOWN_CARDS = cards("2C AS QH TD")
_ANGLES = (-21, -7, 7, 21)
_FONTS = [
    str(Path(settings.FONT_FOLDERS["serif"], "SourceSerifPro-Semibold.ttf")),
    str(Path(settings.FONT_FOLDERS["sans"], "SourceSansPro-Regular.ttf")),
]
_TEXT_WIDTH = 1150
"""A line holds this many letters, divided by the font size."""


def picture(title: str, subtitle: str, bot_ids: Sequence[int] = (), logo: bytes = b"") -> bytes:
    """Returns a PNG of 1200 by 630."""
    size = 72 if len(title) <= 30 else 50
    lines = textwrap.wrap(_printable(title), _TEXT_WIDTH // size, max_lines=3, placeholder="…")
    top = 220 + size if bot_ids or logo else 330 - size * len(lines) // 2
    context = {
        "cards": [
            (angle, card_svg(card, width=180)) for angle, card in zip(_ANGLES, SHOWN_CARDS, strict=True)
        ],
        "emblems": [emblem_svg(each) for each in bot_ids],
        "logo": base64.b64encode(logo).decode(),
        "size": size,
        "lines": [(top + round(1.15 * size * number), line) for number, line in enumerate(lines)],
        "below": top + round(1.15 * size * (len(lines) - 1)) + 58,
        "subtitle": Truncator(_printable(subtitle)).chars(44),
        "site": settings.SITE_NAME,
    }
    return _drawn(render_to_string("pages/picture.svg", context))


def _printable(text: str) -> str:
    """Removes control characters, which XML can't hold."""
    return "".join(each for each in text if each.isprintable())


@functools.lru_cache(16)
def _drawn(svg: str) -> bytes:
    return bytes(svg_to_bytes(svg, skip_system_fonts=True, font_files=_FONTS))
