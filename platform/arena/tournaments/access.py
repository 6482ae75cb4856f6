"""Who may see a tournament."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from arena.accounts.models import User
from arena.leagues.access import require_organiser, visible_leagues
from arena.tournaments.models import Tournament


def visible_tournaments(user: User | None) -> QuerySet[Tournament]:
    return Tournament.objects.filter(league__in=visible_leagues(user)).select_related("league")


def visible_tournament(user: User | None, tournament_id: int | str) -> Tournament:
    return get_object_or_404(visible_tournaments(user), pk=tournament_id)


def organised_tournament(user: User | None, tournament_id: int | str) -> Tournament:
    tournament = visible_tournament(user, tournament_id)
    require_organiser(user, tournament.league)
    return tournament
