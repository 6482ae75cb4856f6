"""Opening a table, and taking and leaving its seats."""

from collections.abc import Callable, Sequence
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Case, F, When
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.services import lock_user
from arena.bots.models import Bot, Version
from arena.bots.store import packed_files
from arena.leagues.access import visible_league
from arena.leagues.locking import lock_league
from arena.leagues.models import League, new_invitation
from arena.play.access import USUAL_OPPONENT, Person, no_such_game, seats_of
from arena.play.locking import delete_games, lock_for_deleting
from arena.play.models import MAX_GUEST_NAME_LENGTH, HumanGame, Seat
from arena.play.places import IDLE, call_dealer, has_room, lock_places
from arena.play.services import change_game, forfeit
from arena.play.strength import count_result
from arena.storage.reading import DamagedFile
from arena.web.hooks import Hook
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name

MAX_OPEN_GAMES = 3
MAX_FINISHED_GAMES = 20

NEXT_TABLE_OF_EVENING: Hook[Callable[[Person, int], HumanGame]] = Hook()
"""Seats a person at their next deal of the evening with this id, for the API. One app declares it."""

Occupant = Person | Version | None
"""None leaves a seat open for a friend."""


def lock_for_seating(person: Person, league: League) -> League:
    """Takes the locks under which someone sits down, and returns the league as it is now."""
    if person.user:
        lock_user(person.user)
    lock_places()
    league = lock_league(league.pk)
    return league if league.is_public else visible_league(person.user, league.slug)


@transaction.atomic
def start_game(
    person: Person, league: League, occupants: Sequence[Occupant], guest_name: str = "", **terms: Any
) -> HumanGame:
    """Opens a table for someone who is among the occupants. `terms` are the game's fields. Raises Refusal."""
    league = lock_for_seating(person, league)
    _make_room_among_their_tables(person)
    return open_table(person, league, occupants, guest_name, **terms)


def open_table(
    person: Person, league: League, occupants: Sequence[Occupant], guest_name: str = "", **terms: Any
) -> HumanGame:
    """Opens a table if the site has room for it. The caller has called `lock_for_seating`."""
    if not settings.MAX_TABLES:
        raise TooMany(_("This site has no tables for people to play at."))
    if not has_room(for_visitor=person.user is None):
        raise TooMany(_("All of the site's tables are taken. Try again in a few minutes."))
    for version in {each for each in occupants if isinstance(each, Version)}:
        assert version.built
        try:
            packed_files(version.built)
        except DamagedFile as damage:  # the bot would never move
            raise Refusal(str(damage)) from None
    human_game = HumanGame.objects.create(
        league=league,
        rules_json=league.rules_json,
        invitation=new_invitation() if None in occupants else None,
        awaits=HumanGame.Awaits.PLAYERS,
        awake_until=timezone.now() + IDLE,
        **terms,
    )
    own = _seat_fields(person, guest_name)
    human_game.seated = Seat.objects.bulk_create(
        Seat(game=human_game, number=number, **own if isinstance(each, Person) else {"version": each})
        for number, each in enumerate(occupants)
    )
    _note_new_seating(human_game)
    return human_game


@transaction.atomic
def join(person: Person, human_game: HumanGame, guest_name: str = "", wanted: int = 0) -> HumanGame:
    """Seats someone in the wanted seat if that is open, or else in the first open one. Raises Refusal."""
    lock_for_seating(person, human_game.league)
    human_game = _lock_game(human_game)
    if person.seat_at(human_game):
        return human_game
    free = [seat for seat in human_game.seated if seat.is_open]
    if not (free and human_game.is_waiting):
        raise Refusal(_("Every seat at this table is taken."))
    _make_room_among_their_tables(person)
    seat = min(free, key=lambda each: each.number != wanted)
    _change_seat(seat, **_seat_fields(person, guest_name), seen_at=timezone.now())
    return human_game


@transaction.atomic
def rematch(person: Person, seat: Seat) -> HumanGame:
    """Opens a table like a finished one, at which the next player leads, or joins the one that is open."""
    lock_for_seating(person, seat.game.league)
    old = _lock_game(seat.game)
    if not old.is_over or old.is_in_event:
        raise Refusal(_("This game can't have a rematch."))
    if old.rematch and (old.rematch.is_waiting or person.seat_at(old.rematch)):
        return join(person, old.rematch, seat.guest_name, (seat.number - 1) % len(old.seated))

    def occupant(each: Seat) -> Occupant:
        if each.number == seat.number:
            return person
        return None if each.has_person else _version_now(each)

    occupants = [occupant(each) for each in [*old.seated[1:], old.seated[0]]]
    terms = {name: getattr(old, name) for name in ("teams", "target", "move_seconds")}
    new = start_game(person, old.league, occupants, seat.guest_name, **terms)
    old.row.update(rematch=new, revision=F("revision") + 1)
    return new


@transaction.atomic
def hand_to_bot(asking: Seat, number: int) -> None:
    """Has a house bot take an open seat, or play for someone who has gone."""
    human_game = _lock_game(asking.game)
    _still_seated(asking, human_game)
    seat = next((each for each in human_game.seated if each.number == number), None)
    if seat and seat.version_id:
        return
    if not (seat and seat != asking and (seat.is_open if human_game.is_waiting else seat.has_gone)):
        raise Refusal(_("Only an open seat, or that of someone who has gone, can be given to a bot."))
    _change_seat(seat, version=stand_in(human_game.league), was_aided=seat.has_person)


@transaction.atomic
def take_seat_back(seat: Seat) -> None:
    human_game = _lock_game(seat.game)
    seat = _still_seated(seat, human_game)
    if seat.version_id and not human_game.is_over:
        _change_seat(seat, version=None, seen_at=timezone.now())


@transaction.atomic
def leave(seat: Seat) -> None:
    """Takes someone from a table. The others play on with a bot, and the last to leave closes it.

    An event's game is forfeited instead, and kept.
    """
    lock_for_deleting(seat.game.row)
    human_game = _lock_game(seat.game)
    seat = _still_seated(seat, human_game)
    if human_game.is_in_event:
        forfeit(seat)
    elif human_game.people == [seat]:
        discard(human_game)
    elif human_game.is_waiting:
        _change_seat(seat, user=None, visitor_secret="", guest_name="")
    elif human_game.is_over:
        _change_seat(seat, has_left=True)
    else:
        _change_seat(seat, has_left=True, version=seat.version or stand_in(human_game.league))


def discard(human_game: HumanGame) -> None:
    """Deletes a locked game. One that is under way counts as lost, or people could keep only their wins."""
    if human_game.turn is not None:
        count_result(human_game)
    human_game.delete()


def stand_in(league: League) -> Version:
    """Finds the house bot that takes over seats. A league that leaves it out borrows another league's."""
    versions = Version.objects.filter(active_in__owner=None, active_in__name=USUAL_OPPONENT)
    return versions.order_by(Case(When(bot__league=league, then=0), default=1), "pk")[0]


def _version_now(seat: Seat) -> Version:
    if not seat.is_bots:
        return stand_in(seat.game.league)
    assert seat.version
    bot = Bot.objects.get(pk=seat.version.bot_id)
    if bot.active_version is None or (bot.owner_id and (bot.retired or bot.disqualified)):
        raise Refusal(_("The bot %(name)s can't play just now.") % {"name": bot.name})
    return bot.active_version


def _seat_fields(person: Person, guest_name: str) -> dict[str, Any]:
    has_name = guest_name.strip() and not person.user
    return person.fields | {"guest_name": tidy_name(guest_name, MAX_GUEST_NAME_LENGTH) if has_name else ""}


def _make_room_among_their_tables(person: Person) -> None:
    """Refuses someone who has too many open tables, and drops their oldest finished games against bots."""
    seats = seats_of(person).filter(game__closes_at=None)
    if seats.exclude(game__awaits=HumanGame.Awaits.NOBODY).count() >= MAX_OPEN_GAMES:
        message = _("You can have %(most)s open tables. Finish or leave one of yours first.")
        raise TooMany(message % {"most": MAX_OPEN_GAMES})
    finished = seats.filter(game__awaits=HumanGame.Awaits.NOBODY, game__invitation=None)
    if oldest := list(finished.values_list("game", flat=True)[MAX_FINISHED_GAMES:]):
        delete_games(HumanGame.objects.filter(pk__in=oldest))


def _lock_game(human_game: HumanGame) -> HumanGame:
    if locked := human_game.row.select_related("league").select_for_update(of=["self"]).first():
        return locked
    raise no_such_game()


def _still_seated(seat: Seat, locked: HumanGame) -> Seat:
    if found := Person(seat.user, seat.visitor_secret).seat_at(locked):
        return found
    raise no_such_game()


def _change_seat(seat: Seat, **changes: Any) -> None:
    for name, value in changes.items():
        setattr(seat, name, value)
    seat.save(update_fields=changes)
    _note_new_seating(seat.game)


def _note_new_seating(human_game: HumanGame) -> None:
    """Starts or goes on with a game whose seats have changed. Its bots are started afresh."""
    if human_game.is_over:
        return
    if any(seat.is_open for seat in human_game.seated):
        change_game(human_game.row)
        return
    following = human_game.next_turn(human_game.game())
    if (following.awaits, following.turn) == (human_game.awaits, human_game.turn):
        change_game(human_game.row, dealer=None)  # the clock runs on
    else:
        change_game(human_game.row, dealer=None, moved_at=timezone.now(), **following._asdict())
    if human_game.is_waiting and human_game.invitation:
        human_game.seats.update(seen_at=timezone.now())
    human_game.awaits, human_game.turn = following.awaits, following.turn
    if human_game.has_bots:
        call_dealer(human_game)
