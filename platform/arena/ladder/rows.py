"""The leaderboard's rows. A class keeps this page open, and a template is several times slower at them."""

from collections.abc import Iterable, Sequence

from django.contrib.humanize.templatetags.humanize import intcomma
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from arena.bots.models import Bot, Version
from arena.ladder.charts import interval_bars
from arena.ladder.models import Rating
from arena.ladder.pairing import PROVISIONAL_GAMES
from arena.web.emblems import emblem_svg
from arena.web.templatetags.parts import place

_ROW = """{heading}<tr id="row-{id}">
<td class="tight number">{rank}</td>
<td>{emblem}<a id="bot-{id}" href="{url}">{name}</a>{benched}{mark}{gloss}
<span class="phone quiet small">{owner}</span></td>
<td class="wide quiet"><bdi class="clipped" title="{owner}">{linked_owner}</bdi></td>
<td class="wide whole quiet">{language}</td>
<td class="number floor">{low}</td>
<td class="number">{elo}{provisional} <span class="margin quiet small">±{margin}</span></td>
<td class="range"><svg class="interval" role="img"><title>{low}–{high}</title>\
<line x1="{left}" x2="{right}" y1="6" y2="6"/><circle cx="{middle}" cy="6" r="3.5"/></svg></td>
<td class="number wide small {mood}">{trend}</td>
<td class="number wide">{games}</td>
</tr>"""


def leaderboard_rows(ratings: Sequence[Rating], *, is_staff: bool) -> list[SafeString]:
    benched = format_html(' <span class="bad small">{}</span>', gettext("benched"))
    provisional = format_html('<abbr title="{}">?</abbr>', gettext("Provisional"))
    first_provisional = next((rating for rating in ratings if rating.provisional), None)
    rows = []
    for rating, bar in zip(ratings, interval_bars(ratings), strict=True):
        bot, trend = rating.version.bot, rating.trend
        rows.append(
            format_html(
                _ROW,
                heading=_provisional_heading() if rating is first_provisional else "",
                rank=place(rating.rank),
                id=bot.pk,
                emblem=emblem_svg(bot.pk),
                url=bot.get_absolute_url(),
                name=bot.name,
                benched=benched if rating.version.benched else "",
                mark=_mark(rating.version, is_staff=is_staff),
                gloss=format_html(' <span class="quiet small">{}</span>', bot.gloss) if bot.gloss else "",
                owner=bot.shown_owner,
                linked_owner=_linked_owner(bot),
                language=rating.version.source.language_title,
                provisional=provisional if rating.provisional else "",
                left=bar["low"],
                middle=bar["elo"],
                right=bar["high"],
                mood="good" if trend > 0 else "bad" if trend < 0 else "quiet",
                trend=f"{trend:+d}" if trend else "–",
                games=intcomma(rating.games) if rating.games >= 1000 else rating.games,
                **{name: round(getattr(rating, name)) for name in ("elo", "margin", "low", "high")},
            )
        )
    return rows


def _mark(version: Version, *, is_staff: bool) -> str:
    if version.bot.is_reference:
        return format_html(' <span class="badge quiet">{}</span>', gettext("reference"))
    if is_staff and version.copy_of:
        words = gettext("copy of %(bot)s") % {"bot": version.copy_of}
        return format_html(' <span class="badge bad">{}</span>', words)
    return ""


def _linked_owner(bot: Bot) -> str:
    if not (bot.owner and bot.owner.is_active):
        return bot.shown_owner
    path = reverse("person", args=[bot.owner.username])
    return format_html('<a id="owner-{}" class="quiet" href="{}">{}</a>', bot.pk, path, bot.owner.username)


def _provisional_heading() -> SafeString:
    text = gettext("Provisional: bots with fewer than %(games)s games come after the rest")
    return format_html('<tr class="break"><th colspan="9">{}</th></tr>', text % {"games": PROVISIONAL_GAMES})


def with_own_rows_marked(board: str, bot_ids: Iterable[int]) -> SafeString:
    """Users' text is escaped, so none can imitate a row's tag."""
    for bot_id in bot_ids:
        board = board.replace(f'<tr id="row-{bot_id}">', f'<tr id="row-{bot_id}" class="own">', 1)
    return SafeString(board)
