"""A person's games, as lists show them."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.functions import Now

from arena.accounts.models import User
from arena.leagues.access import visible_leagues
from arena.play.access import Person, seats_of
from arena.play.models import HumanGame, Result, Seat, UnaidedResult

_MAX_LISTED = 25


class ListedGame(NamedTuple):
    game: HumanGame
    others: list[Seat]
    """In the order of play after the person."""
    result: Result | None


def listed(seats: Iterable[Seat]) -> list[ListedGame]:
    rows = []
    for seat in seats:
        game, number = seat.game, seat.number
        others = [*game.seated[number + 1 :], *game.seated[:number]]
        rows.append(ListedGame(game, others, game.result_for(number) if game.is_over else None))
    return rows


def has_played(person: Person) -> bool:
    return seats_of(person).exists() or UnaidedResult.objects.filter(user=person.user).exists()


def own_games(person: Person) -> list[ListedGame]:
    """Lists someone's tables outside events, the unfinished ones first."""
    seats = seats_of(person).filter(game__closes_at=None)
    finished_last = Case(When(game__awaits=HumanGame.Awaits.NOBODY, then=1), default=0)
    return listed(seats.order_by(finished_last, "-game_id")[:_MAX_LISTED])


def finished_games(person: User, reader: User | None, limit: int) -> list[ListedGame]:
    """Lists someone's latest results outside events, in the leagues that the reader can see."""
    seats = seats_of(Person(person)).filter(game__closes_at=None, game__awaits=HumanGame.Awaits.NOBODY)
    return listed(seats.filter(game__league__in=visible_leagues(reader))[:limit])


def exported_games(user: User) -> QuerySet[HumanGame]:
    """Selects an account's games, with its seat, and with the seeds that it may know."""
    games = HumanGame.objects.filter(seats__user=user, league__in=visible_leagues(user))
    is_known = Q(awaits=HumanGame.Awaits.NOBODY) & (Q(closes_at=None) | Q(closes_at__lte=Now()))
    return games.annotate(seat=F("seats__number"), shown_seed=Case(When(is_known, then="seed")))
