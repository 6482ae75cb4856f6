"""Notes that a person is at their table."""

from datetime import timedelta
from typing import Any

from django.utils import timezone

from arena.play.access import Person, own_seat
from arena.play.models import GONE_AFTER, Seat
from arena.play.services import change_game, run_clock

_NOTED_EVERY = timedelta(seconds=8)


def attend(person: Person, **lookup: Any) -> Seat:
    """Finds the seat of someone who is looking at their table, with the clock brought up to date."""
    seat, now = own_seat(person, **lookup), timezone.now()
    has_changed = run_clock(seat.game)
    if seat.game.turn is not None and seat.game.has_company and seat.seen_at < now - _NOTED_EVERY:
        Seat.objects.filter(pk=seat.pk).update(seen_at=now)
        if seat.seen_at < now - GONE_AFTER:  # the others must learn that they are back
            has_changed = change_game(seat.game.row)
    return own_seat(person, **lookup) if has_changed else seat
