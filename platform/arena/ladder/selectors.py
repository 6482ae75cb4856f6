from django.db.models import BooleanField, ExpressionWrapper, F, Q, QuerySet, Window
from django.db.models.functions import RowNumber

from arena.ladder.models import PROVISIONAL_GAMES, Rating
from arena.leagues.models import League


def leaderboard(league: League) -> QuerySet[Rating]:
    """The active versions, each with a `rank`: by the interval's low end, and provisional ones last."""
    provisional = ExpressionWrapper(Q(games__lt=PROVISIONAL_GAMES), BooleanField())
    order = [provisional.asc(), F("low").desc(), F("version").asc()]
    active = Rating.objects.filter(league=league, version__active_in__isnull=False)
    ranked = active.annotate(rank=Window(RowNumber(), order_by=order))
    return ranked.select_related("version__bot__owner", "version__source").order_by(*order)
