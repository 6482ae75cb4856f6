"""Who owns a game, and which bots a person may play."""

import secrets
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.bots.access import visible_bots
from arena.bots.models import Bot
from arena.bots.trust import barred_bots
from arena.jobs.hosts import live_hosts
from arena.leagues.access import visible_leagues
from arena.play.models import HumanGame

_SESSION_KEY = "visitor"


class Person(NamedTuple):
    """A player: a user, or an anonymous visitor who is identified by a secret in the session."""

    user: User | None
    secret: str


def person_asking(request: HttpRequest, *, remember: bool = False) -> Person:
    user = viewer(request)
    if remember and user is None:
        request.session.setdefault(_SESSION_KEY, secrets.token_hex(16))
    return Person(user, request.session.get(_SESSION_KEY, ""))


def adopt_visitors_games(request: HttpRequest, user: User, **details: Any) -> None:
    """Gives the games of a visitor to the account that they have just signed in to."""
    if secret := request.session.pop(_SESSION_KEY, ""):
        HumanGame.objects.filter(visitor_secret=secret, user=None).update(user=user, visitor_secret="")


def with_bots(human_games: QuerySet[HumanGame]) -> QuerySet[HumanGame]:
    return human_games.select_related("league", "first_bot__bot", "second_bot__bot", "third_bot__bot")


def games_of_person(person: Person) -> QuerySet[HumanGame]:
    own = Q(user=person.user) if person.user else Q(pk__in=[])
    if person.secret:
        own |= Q(visitor_secret=person.secret)
    return HumanGame.objects.filter(own, league__in=visible_leagues(person.user))


def playable_bots(user: User | None) -> QuerySet[Bot]:
    bots, hosts = visible_bots(user).competing(), live_hosts()
    if user is None:
        return bots.filter(owner=None)
    return bots.exclude(pk__in=barred_bots(hosts)) if hosts else bots
