"""The page of the deal of the day."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import formats
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.accounts.authentication import viewer
from arena.evenings import daily, selectors
from arena.evenings.closing import up_to_date
from arena.evenings.models import Evening
from arena.evenings.views.pages import deal_table
from arena.leagues.access import visible_league
from arena.play.access import person_asking
from arena.web.addresses import whole_address
from arena.web.live import unchanged
from arena.web.pages import refusal_as_message
from arena.web.refusal import Unavailable


@never_cache
def daily_page(request: HttpRequest, slug: str) -> HttpResponse:
    person, today = person_asking(request), daily.today()
    league = visible_league(person.user, slug)
    if (opponent := daily.daily_opponent(league)) is None:
        raise Unavailable(_("This league has no deal of the day."))
    evening, yesterday = (daily.deal_of(league, day) for day in (today, today - timedelta(days=1)))
    if answer := unchanged(request, today, evening and selectors.state_of(evening)):
        return answer
    streak = daily.streak(person, league)
    context = {
        "league": league,
        "day": today,
        "next_at": daily.end_of(today),
        "opponent": evening.version if evening else opponent,
        "evening": evening,
        "yesterday": yesterday and up_to_date(yesterday),
        "streak": streak,
    }
    if evening:
        [deal] = selectors.deal_summaries(evening, person, [0])
        context |= deal_table(deal) | {"own": selectors.own_attendee(evening, person)}
        context["line"] = _line_to_share(request, evening, deal, streak)
    return render(request, "evenings/daily.html", context)


@require_POST
def play_daily(request: HttpRequest, slug: str) -> HttpResponse:
    league, person = visible_league(viewer(request), slug), person_asking(request, remember=True)
    evening = daily.deal_of(league, daily.today())
    if not evening or selectors.next_deal(evening, selectors.own_attendee(evening, person)):
        with refusal_as_message(request):
            return redirect(daily.play_todays_deal(person, league))
    return redirect("daily", slug)


def _line_to_share(request: HttpRequest, evening: Evening, deal: selectors.DealSummary, streak: int) -> str:
    if deal.own is None or evening.day is None:
        return ""
    result = _("Tablić, the deal of %(day)s: %(lead)s against %(bot)s, place %(rank)s of %(total)s.") % {
        "day": formats.date_format(evening.day),
        "lead": f"{deal.own.score.lead:+d}",
        "bot": evening.version.bot.name,
        "rank": deal.own.rank,
        "total": len(deal.rows),
    }
    days = ngettext("%(count)s day in a row.", "%(count)s days in a row.", streak) % {"count": streak}
    return " ".join([result, *([days] if streak > 1 else []), whole_address(request, request.path)])
