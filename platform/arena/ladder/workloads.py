"""How many games the ladder needs, for the forecasts. benchmarks/simulated_class.py measures the figures."""

from datetime import timedelta

from django.db.models import Count, F, Sum
from django.db.models.functions import Power
from django.utils.translation import gettext_lazy as _

from arena.bots.models import Bot
from arena.ladder.contenders import fit_to_play
from arena.ladder.pairing import MAX_GAMES
from arena.leagues.models import League
from arena.matches.forecasts import Workload
from arena.matches.waits import usual_game_seconds

GAMES_UNTIL_FIRM = 135
_GAMES_UNTIL_FIRM_AGAIN = 120
"""For three uploads in a row, with their checks and first matches."""

FIRST_LEADERBOARD = Workload(
    _("A first firm leaderboard"), lambda people, seating: GAMES_UNTIL_FIRM, timedelta(hours=12)
)
EVENING_OF_UPLOADS = Workload(
    _("An evening in which half of them upload three times"),
    lambda people, seating: _GAMES_UNTIL_FIRM_AGAIN / 2,
    timedelta(hours=4),
)


def seconds_until_firm() -> float:
    """Estimates the CPU time until no rating of any league is provisional."""
    bots = (
        fit_to_play(Bot.objects.competing()).filter(league__archived_at=None, owner__isnull=False).order_by()
    )
    rating = "active_version__rating"
    unrated = bots.filter(**{rating: None}).values_list("league").annotate(Count("pk"))
    known = Power(F(f"{rating}__firm_margin") / (F(f"{rating}__high") - F(f"{rating}__elo")), 2)
    provisional = bots.filter(**{f"{rating}__provisional": True, f"{rating}__games__lt": MAX_GAMES})
    shares = [*unrated, *provisional.values_list("league").annotate(left=Sum(1.0 - known))]
    leagues = League.objects.in_bulk({league for league, _share in shares})
    return float(
        sum(
            max(share, 0)
            * GAMES_UNTIL_FIRM
            * usual_game_seconds(leagues[league])
            / leagues[league].seating.sides
            for league, share in shares
        )
    )
