"""The leaderboard's rows. A class keeps this page open, and a template is several times slower at them."""

from collections.abc import Sequence

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.ladder.charts import interval_bars
from arena.ladder.models import Rating

_ROW = """<tr{own}>
<td class="tight number quiet">{rank}</td>
<td><a id="bot-{id}" href="{url}">{name}</a>{benched}{gloss}
<span class="phone quiet small">{owner}</span></td>
<td class="wide quiet"><bdi class="clipped" title="{owner}">{owner}</bdi></td>
<td class="wide whole quiet">{language}</td>
<td class="number"><strong>{elo}</strong>{provisional} \
<span class="margin quiet small">±{margin}</span></td>
<td class="wide"><svg class="interval" role="img"><title>{low}–{high}</title>\
<line x1="{left}" x2="{right}" y1="6" y2="6"/><circle cx="{middle}" cy="6" r="3.5"/></svg></td>
<td class="number small {mood}">{trend}</td>
<td class="number">{games}</td>
</tr>"""


def leaderboard_rows(ratings: Sequence[Rating], user: User | None) -> list[SafeString]:
    benched = format_html(' <span class="bad small">{}</span>', gettext("benched"))
    provisional = format_html('<abbr title="{}">?</abbr>', gettext("Provisional"))
    rows = []
    for rating, bar in zip(ratings, interval_bars(ratings), strict=True):
        bot, trend = rating.version.bot, rating.trend
        rows.append(
            format_html(
                _ROW,
                own=SafeString(' class="own"' if bot.is_owned_by(user) else ""),
                rank=rating.rank,
                id=bot.pk,
                url=bot.get_absolute_url(),
                name=bot.name,
                benched=benched if rating.version.benched else "",
                gloss=format_html(' <span class="quiet small">{}</span>', bot.gloss) if bot.gloss else "",
                owner=bot.shown_owner,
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
