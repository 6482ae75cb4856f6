"""Who sits at a table, who may watch its game, and which bots a person may play."""

import secrets
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext as _

from arena.accounts.authentication import viewer
from arena.accounts.models import User
from arena.bots.access import visible_bots
from arena.bots.models import Bot
from arena.bots.trust import barred_bots
from arena.jobs.hosts import live_hosts
from arena.leagues.access import visible_leagues
from arena.play.models import HumanGame, Seat, contested_seat
from arena.web.refusal import Unavailable

VISITOR_KEY = "visitor"
USUAL_OPPONENT = "careful"


class Person(NamedTuple):
    """A player: a user, or an anonymous visitor who is identified by a secret in the session."""

    user: User | None
    secret: str = ""

    @property
    def fields(self) -> dict[str, Any]:
        """Names them in a row that has a `user` and a `visitor_secret`."""
        return {"user": self.user} if self.user else {"visitor_secret": self.secret}

    @property
    def rows(self) -> Q:
        """Selects such rows of theirs."""
        return Q(**self.fields) if self.user or self.secret else Q(pk__in=[])

    def seat_at(self, human_game: HumanGame) -> Seat | None:
        def is_theirs(seat: Seat) -> bool:
            return seat.user_id == self.user.pk if self.user else "" != seat.visitor_secret == self.secret

        return next(filter(is_theirs, human_game.people), None)


def person_asking(request: HttpRequest, *, remember: bool = False) -> Person:
    if user := viewer(request):
        return Person(user)
    if remember:
        request.session.setdefault(VISITOR_KEY, secrets.token_hex(16))
    return Person(None, request.session.get(VISITOR_KEY, ""))


def seats_of(person: Person) -> QuerySet[Seat]:
    """Lists their seats at the tables that they can open, the newest first."""
    seats = Seat.objects.filter(person.rows, has_left=False, game__league__in=visible_leagues(person.user))
    return seats.select_related("game__league").order_by("-game_id")


def _in_a_visible_league(user: User | None, **lookup: Any) -> HumanGame | None:
    """Reads a game and its seats at one moment. Every move asks for them, so nothing else is joined."""
    seats = Seat.objects.filter(**{f"game__{name}": value for name, value in lookup.items()})
    seated = list(seats.select_related("game").annotate(is_public=F("game__league__is_public")))
    if not seated:
        return None
    human_game = seated[0].game
    human_game.seated = list(seated)
    for seat in seated:
        seat.game = human_game
        if user and seat.user_id == user.pk:
            seat.user = user
    is_visible = seated[0].is_public or visible_leagues(user).filter(pk=human_game.league_id).exists()
    return human_game if is_visible else None


def no_such_game() -> Unavailable:
    return Unavailable(
        _("You have no such game. It was given up, was cancelled or is too old, or you have been signed out.")
    )


def own_seat(person: Person, **lookup: Any) -> Seat:
    human_game = _in_a_visible_league(person.user, **lookup)
    if seat := human_game and person.seat_at(human_game):
        return seat
    raise no_such_game()


def game_to_watch(person: Person, **lookup: Any) -> HumanGame:
    """Finds a finished game of theirs, or anyone's in an event that has closed."""
    human_game = _in_a_visible_league(person.user, **lookup)
    if not (human_game and (person.seat_at(human_game) or _is_public_to(person.user, human_game))):
        raise no_such_game()
    if not human_game.is_over:
        raise Unavailable(_("This game has not ended yet."))
    if human_game.is_sealed:
        raise Unavailable(
            _("Others can still play these cards. The game can be watched once play has closed.")
        )
    return human_game


def _is_public_to(user: User | None, human_game: HumanGame) -> bool:
    if not (human_game.is_in_event and human_game.can_be_watched):
        return False
    bot = human_game.seated[contested_seat(human_game.deal, len(human_game.seated))].version
    # An uploaded bot's game would show that it leads the ladder.
    return not (bot and bot.bot.owner_id) or human_game.league.shows_ratings_to(user)


def invited_to(user: User | None, invitation: str) -> HumanGame:
    if human_game := invitation.isprintable() and _in_a_visible_league(user, invitation=invitation):
        return human_game
    raise Unavailable(
        _("This table has closed, or it is in a private league. If you are a member of that league, sign in.")
    )


def playable_bots(user: User | None) -> QuerySet[Bot]:
    bots, hosts = visible_bots(user).competing(), live_hosts()
    if user is None:
        return bots.filter(owner=None)
    return bots.exclude(pk__in=barred_bots(hosts)) if hosts else bots
