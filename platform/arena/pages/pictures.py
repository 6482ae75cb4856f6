"""The picture that a chat or a social network shows for a shared link. It gives no hidden result away."""

import base64
import functools
import textwrap
from collections.abc import Sequence
from pathlib import Path

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import formats
from django.utils.text import Truncator
from resvg_py import svg_to_bytes

from arena.leagues.events import Placing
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

_TEXT_WIDTH_BESIDE_LEADERS, _ROW_HEIGHT = 940, 146
_MEDALS = ("#eec458", "#c9ced4", "#dca878")
_NO_MEDAL = "#7fa892"


def picture(
    title: str, subtitle: str, bot_ids: Sequence[int] = (), logo: bytes = b"", leaders: Sequence[Placing] = ()
) -> bytes:
    """Returns a PNG of 1200 by 630. The leaders, if there are any, stand in place of the cards."""
    size = 72 if len(title) <= 30 else 42 if leaders else 50
    width = _TEXT_WIDTH_BESIDE_LEADERS if leaders else _TEXT_WIDTH
    lines = textwrap.wrap(_printable(title), width // size, max_lines=3, placeholder="…")
    top = 220 + size if bot_ids or logo else 330 - size * len(lines) // 2
    context = {
        "cards": [
            (angle, card_svg(card, width=180)) for angle, card in zip(_ANGLES, SHOWN_CARDS, strict=True)
        ],
        "leaders": [_leader(each, row, len(leaders)) for row, each in enumerate(leaders)],
        "emblems": [emblem_svg(each) for each in bot_ids],
        "logo": base64.b64encode(logo).decode(),
        "size": size,
        "lines": [(top + round(1.15 * size * number), line) for number, line in enumerate(lines)],
        "below": top + round(1.15 * size * (len(lines) - 1)) + 58,
        "subtitle": Truncator(_printable(subtitle)).chars(34 if leaders else 44),
        "site": settings.SITE_NAME,
    }
    return _drawn(render_to_string("pages/picture.svg", context))


def _leader(placing: Placing, row: int, rows: int) -> dict[str, object]:
    name = Truncator(_printable(placing.name)).chars(24)
    score = "" if placing.score is None else formats.number_format(f"{placing.score:g}")
    return {
        "y": 323 - _ROW_HEIGHT * rows // 2 + _ROW_HEIGHT * row,
        "rank": placing.rank,
        "medal": _NO_MEDAL if placing.is_provisional else _MEDALS[min(placing.rank, len(_MEDALS)) - 1],
        "name": name,
        "size": 42 if len(name) <= 14 else 28,
        "about": " · ".join(filter(None, [score, Truncator(_printable(placing.owner)).chars(18)])),
    }


def _printable(text: str) -> str:
    """Removes control characters, which XML can't hold."""
    return "".join(each for each in text if each.isprintable())


@functools.lru_cache(16)
def _drawn(svg: str) -> bytes:
    return bytes(svg_to_bytes(svg, skip_system_fonts=True, font_files=_FONTS))
