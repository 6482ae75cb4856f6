"""The leaderboard's rows. A class keeps this page open, and a template is several times slower at them."""

import functools
from collections.abc import Iterable, Sequence

from django.contrib.humanize.templatetags.humanize import intcomma
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from arena.bots.models import Version
from arena.ladder.charts import interval_bars
from arena.ladder.models import Rating
from arena.ladder.pairing import PROVISIONAL_GAMES
from arena.translation.coded_messages import language_title
from arena.web.emblems import emblem_svg
from arena.web.templatetags.parts import place

FIELDS_OF_A_ROW = (
    *("rank", "elo", "low", "high", "games", "earlier_elo"),
    *("version__faulty_streak", "version__copy_of", "version__source__language"),
    *("version__bot__name", "version__bot__is_reference"),
    *("version__bot__owner__username", "version__bot__owner__is_active"),
)
_NAME = """{emblem}<a id="bot-{id}" href="{url}">{name}</a>"""
_OWNER = """<span class="phone quiet small">{owner}</span></td>
<td class="wide quiet"><bdi class="clipped" title="{owner}">{linked_owner}</bdi></td>
<td class="wide whole quiet">{language}</td>"""
_ROW = """{heading}<tr id="row-{id}">
<td class="tight number">{rank}</td>
<td>{name}{notes}
{owner_and_language}
<td class="number floor">{low}</td>
<td class="number">{elo}{provisional} <span class="margin quiet small">±{margin}</span></td>
<td class="range"><svg class="interval" role="img"><title>{low}–{high}</title>\
<line x1="{bar[low]}" x2="{bar[high]}" y1="6" y2="6"/><circle cx="{bar[elo]}" cy="6" r="3.5"/></svg></td>
<td class="number wide small {mood}">{trend}</td>
<td class="number wide">{games}</td>
</tr>"""
"""Takes only numbers, and markup that is escaped already."""
_ROWS_REMEMBERED = 2000


def leaderboard_rows(ratings: Sequence[Rating], *, is_staff: bool) -> list[SafeString]:
    provisional = format_html('<abbr title="{}">?</abbr>', gettext("Provisional"))
    first_provisional = next((rating for rating in ratings if rating.provisional), None)
    title_of, rows = functools.cache(language_title), []
    for rating, bar in zip(ratings, interval_bars(ratings), strict=True):
        version, bot, trend = rating.version, rating.version.bot, rating.trend
        has_page = bool(bot.owner and bot.owner.is_active)
        row = _ROW.format(
            heading=_provisional_heading() if rating is first_provisional else "",
            id=bot.pk,
            rank=_place(rating.rank),
            name=_name(bot.pk, bot.name),
            notes=_notes(version, is_staff=is_staff),
            owner_and_language=_owner(bot.pk, bot.shown_owner, has_page, title_of(version.source.language)),
            provisional=provisional if rating.provisional else "",
            bar=bar,
            mood="good" if trend > 0 else "bad" if trend < 0 else "quiet",
            trend=f"{trend:+d}" if trend else "–",
            games=intcomma(rating.games) if rating.games >= 1000 else rating.games,
            **{name: round(getattr(rating, name)) for name in ("elo", "margin", "low", "high")},
        )
        rows.append(SafeString(row))
    return rows


_place = functools.lru_cache(_ROWS_REMEMBERED)(place)


@functools.lru_cache(_ROWS_REMEMBERED)
def _name(bot_id: int, name: str) -> SafeString:
    url = reverse("bot", args=[bot_id])
    return format_html(_NAME, emblem=emblem_svg(bot_id), id=bot_id, url=url, name=name)


@functools.lru_cache(_ROWS_REMEMBERED)
def _owner(bot_id: int, owner: str, has_page: bool, language: str) -> SafeString:
    linked = owner
    if has_page:
        path = reverse("person", args=[owner])
        linked = format_html('<a id="owner-{}" class="quiet" href="{}">{}</a>', bot_id, path, owner)
    return format_html(_OWNER, owner=owner, linked_owner=linked, language=language)


def _notes(version: Version, *, is_staff: bool) -> str:
    gloss = version.bot.gloss
    return (
        (format_html(' <span class="bad small">{}</span>', gettext("benched")) if version.benched else "")
        + _mark(version, is_staff=is_staff)
        + (format_html(' <span class="quiet small">{}</span>', gloss) if gloss else "")
    )


def _mark(version: Version, *, is_staff: bool) -> str:
    if version.bot.is_reference:
        return format_html(' <span class="badge quiet">{}</span>', gettext("reference"))
    if is_staff and version.copy_of:
        words = gettext("copy of %(bot)s") % {"bot": version.copy_of}
        return format_html(' <span class="badge bad">{}</span>', words)
    return ""


def _provisional_heading() -> SafeString:
    text = gettext("Provisional: bots with fewer than %(games)s games come after the rest")
    return format_html('<tr class="break"><th colspan="9">{}</th></tr>', text % {"games": PROVISIONAL_GAMES})


def with_own_rows_marked(board: str, bot_ids: Iterable[int]) -> SafeString:
    """Users' text is escaped, so none can imitate a row's tag."""
    for bot_id in bot_ids:
        board = board.replace(f'<tr id="row-{bot_id}">', f'<tr id="row-{bot_id}" class="own">', 1)
    return SafeString(board)
