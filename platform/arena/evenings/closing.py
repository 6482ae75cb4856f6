"""An evening opens and closes by the clock. An organiser can also close or cancel it, and strike a result."""

from datetime import datetime

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arena.accounts.models import User
from arena.evenings import phrases
from arena.evenings.access import lock_as_organiser, lock_evening
from arena.evenings.last_moves import worst_ending
from arena.evenings.models import Attendee, BotDeal, DealScore, Evening
from arena.evenings.opponents import replace_if_out
from arena.evenings.selectors import Standing, all_standings
from arena.jobs.steps import Moment
from arena.leagues.events import PODIUM_SIZE, Event, EventKind, Placing, emit
from arena.leagues.log import log_act
from arena.leagues.models import MAX_REASON_LENGTH
from arena.leagues.notices import mark_as_read, notify
from arena.play.locking import delete_games
from arena.play.models import HumanGame
from arena.play.services import add_decision, forfeit
from arena.series.scheduling import schedule_next
from arena.translation.phrases import Phrase, PhraseKind
from arena.web.refusal import Refusal
from arena.web.text import tidy_text
from tablic.referee.decisions import make

EVENING_FINISHED = EventKind("evening.finished", gettext_lazy("An evening's result"))


def evenings_due(now: Moment) -> QuerySet[Evening]:
    opens = Q(status=Evening.Status.SCHEDULED, starts_at__lte=now)
    return Evening.objects.filter(opens | Q(status=Evening.Status.OPEN, closes_at__lte=now))


def up_to_date(evening: Evening) -> Evening:
    """Opens or closes an evening whose time has come, and returns it. A page need not wait for the tick."""
    if not _is_due(evening):
        return evening
    with transaction.atomic():
        return advance(lock_evening(evening.pk))


def _is_due(evening: Evening) -> bool:
    due_at = evening.starts_at if evening.is_scheduled else evening.closes_at
    return evening.is_unfinished and due_at <= timezone.now()


def advance(evening: Evening) -> Evening:
    """Does the same under the evening's lock."""
    if evening.is_scheduled and _is_due(evening):
        replace_if_out(evening)
        _set_status(evening, Evening.Status.OPEN)
    if _is_due(evening):
        close(evening)
    return evening


def games_of(evening: Evening) -> QuerySet[HumanGame]:
    return HumanGame.objects.filter(pk__in=DealScore.objects.filter(attendee__evening=evening).values("game"))


def close(evening: Evening) -> None:
    """Ends unfinished deals, fixes the places and tells of them. The caller holds the lock."""
    _end_play(evening)
    for unfinished in games_of(evening).exclude(turn=None).select_for_update(no_key=True).order_by("pk"):
        _end_deal(unfinished)
    _set_status(evening, Evening.Status.CLOSED)
    if evening.day:
        return
    if podium := _podium(_store_ranks(evening)):
        _announce(evening, podium, is_corrected=False)


def _end_deal(human_game: HumanGame) -> None:
    """Forfeits a locked game, unless only the bots' last moves are missing."""
    game, seat = human_game.game(), human_game.seats.get(version=None)
    if (ending := worst_ending(game, seat.number)) is None:
        forfeit(seat)
        return
    for step, decision in enumerate(ending, human_game.step):
        make(game, decision)
        add_decision(human_game.row, step, decision, human_game.next_turn(game))


def _podium(rows: list[Standing]) -> list[Placing]:
    return [
        Placing(row.place, row.attendee.name, row.lead)
        for row in rows
        if row.attendee.user and row.place and row.place <= PODIUM_SIZE
    ]


def _announce(evening: Evening, podium: list[Placing], *, is_corrected: bool) -> None:
    event = Event(
        kind=EVENING_FINISHED,
        league=evening.league,
        title=evening.name,
        path=evening.get_absolute_url(),
        text=phrases.CORRECTED() if is_corrected else phrases.FINISHED(bot=evening.version.bot.name),
        podium=podium,
        data={"evening": evening.pk, "corrected": is_corrected},
        zone=evening.zone,
    )
    emit(event)


@transaction.atomic
def close_now(user: User, evening: Evening) -> None:
    evening = advance(lock_as_organiser(user, evening))
    if evening.is_closed:
        return
    if evening.status != Evening.Status.OPEN:
        raise Refusal(_("This evening is not open."))
    log(evening, user, phrases.CLOSED_EARLY)
    close(evening)


@transaction.atomic
def cancel(user: User, evening: Evening) -> None:
    evening = advance(lock_as_organiser(user, evening))
    if evening.is_closed:
        raise Refusal(_("This evening has closed, so it can no longer be changed."))
    if evening.is_unfinished:
        call_off(evening, user)


def call_off(evening: Evening, by: User | None) -> None:
    """Cancels an evening, and drops the games that are under way. The caller holds the lock."""
    if not evening.is_scheduled:
        _end_play(evening)
        delete_games(games_of(evening).exclude(turn=None))
        BotDeal.objects.filter(attendee__evening=evening, status=BotDeal.Status.QUEUED).delete()
        for attendee in evening.attendees.all():
            _tell(evening, attendee, phrases.CALLED_OFF())
    log(evening, by, phrases.CANCELLED)
    _set_status(evening, Evening.Status.CANCELLED)


@transaction.atomic
def strike(user: User, evening: Evening, member: str, *, struck: bool = True, reason: str = "") -> None:
    """Takes someone's result out of an evening, before or after its close, or puts it back."""
    evening = advance(lock_as_organiser(user, evening))
    attendee = evening.attendees.filter(user__username=member).first() if member.isprintable() else None
    if attendee is None:
        raise Refusal(_("Nobody of that name has played in this evening."), "member")
    if attendee.is_struck == struck:
        return
    reason = tidy_text(reason, MAX_REASON_LENGTH, "reason")
    before = _podium(all_standings(evening))
    evening.attendees.filter(pk=attendee.pk).update(is_struck=struck)
    Evening.objects.filter(pk=evening.pk).update(edits=F("edits") + 1)
    if evening.is_closed and (podium := _podium(_store_ranks(evening))) != before:
        _announce(evening, podium, is_corrected=True)
    log(evening, user, phrases.STRUCK if struck else phrases.UNSTRUCK, about=attendee.user, reason=reason)
    _tell(evening, attendee, phrases.OWN_RESULT_STRUCK() if struck else phrases.OWN_RESULT_RESTORED())


def log(
    evening: Evening, by: User | None, text: PhraseKind, about: User | None = None, reason: str = ""
) -> None:
    phrase = text(name=evening.name, time=evening.starts_at)
    log_act(evening.league, by, phrase, about=about, reason=reason, link=evening.get_absolute_url())


def _end_play(evening: Evening) -> None:
    if (now := timezone.now()) < evening.closes_at:
        evening.planned_close = evening.closes_at
        evening.save(update_fields=["planned_close"])
        move_close(evening, now)


def move_close(evening: Evening, closes_at: datetime) -> None:
    """Sets the end of play, also at the evening's tables. The caller holds the lock."""
    evening.closes_at = closes_at
    evening.save(update_fields=["closes_at"])
    in_order = games_of(evening).select_for_update(no_key=True).order_by("pk")  # as the dealer locks them
    HumanGame.objects.filter(pk__in=list(in_order.values_list("pk", flat=True))).update(closes_at=closes_at)


def _set_status(evening: Evening, status: str) -> None:
    was_scheduled = evening.is_scheduled
    evening.status, evening.edits = status, evening.edits + 1
    evening.save(update_fields=["status", "edits"])
    if was_scheduled and evening.series_id:
        schedule_next(evening.series_id)


def _store_ranks(evening: Evening) -> list[Standing]:
    """Stores the places, and tells those whose place is new. Returns the standings."""
    rows = all_standings(evening)
    for row in rows:
        before, row.attendee.rank = row.attendee.rank, row.place
        if row.attendee.rank and row.attendee.rank != before:
            _tell(evening, row.attendee, phrases.OWN_PLACE(rank=row.rank))
    Attendee.objects.bulk_update([row.attendee for row in rows], ["rank"])
    return rows


def _tell(evening: Evening, attendee: Attendee, text: Phrase) -> None:
    if attendee.user:
        path = evening.get_absolute_url()
        mark_as_read(attendee.user, path)  # an earlier notice may no longer be true
        notify(evening.league, [attendee.user.pk], text, title=evening.name, path=path, zone=evening.zone)
