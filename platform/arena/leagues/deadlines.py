"""Emits an event once for each deadline, when it is less than a day away."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from arena.jobs.steps import STEPS, Moment, Step
from arena.leagues import phrases
from arena.leagues.events import Event, EventKind, emit
from arena.leagues.models import AnnouncedDeadline

WARNING_TIME = timedelta(days=1)

_DECLARED: dict[str, tuple[Callable[[], QuerySet[Any]], str]] = {}


def _is_still_ahead(announced_id: str) -> bool:
    announced = AnnouncedDeadline.objects.filter(pk=announced_id, at__gt=timezone.now()).first()
    if announced is None:
        return False
    rows, field = _DECLARED[announced.kind]
    return rows().filter(pk=announced.row, **{field: announced.at}).exists()


def _note_dropped(announced_id: str) -> None:
    AnnouncedDeadline.objects.filter(pk=announced_id).update(was_dropped=True)


DEADLINE_APPROACHING = EventKind(
    "deadline.approaching",
    _("A deadline is less than a day away"),
    still_holds=_is_still_ahead,
    on_dropped=_note_dropped,
)


def declare_deadlines(name: str, rows: Callable[[], QuerySet[Any]], field: str) -> Step:
    """Has the time in `field` of these rows announced, and again if it is moved.

    A row has a `league`, a `name`, a `zone` and a page. `name` is the key of its id in the event's data.
    """
    _DECLARED[name] = rows, field

    def unannounced(now: Moment) -> QuerySet[Any]:
        announced = AnnouncedDeadline.objects.filter(kind=name, row=OuterRef("pk"), at=OuterRef(field))
        near = rows().filter(**{f"{field}__range": (now, now + WARNING_TIME)}, league__archived_at=None)
        return near.exclude(Exists(announced.filter(was_dropped=False)))

    def announce_deadline(row: Any) -> None:
        _announce(name, row, getattr(row, field))

    return STEPS.add(Step.for_each(unannounced, announce_deadline, can_wait=True))


@transaction.atomic
def _announce(name: str, row: Any, at: datetime) -> None:
    announced, is_new = AnnouncedDeadline.objects.get_or_create(kind=name, row=row.pk, at=at)
    dropped = AnnouncedDeadline.objects.filter(pk=announced.pk, was_dropped=True)
    if is_new or dropped.update(was_dropped=False):
        AnnouncedDeadline.objects.filter(kind=name, row=row.pk).exclude(at=at).delete()  # it may move back
        event = Event(
            kind=DEADLINE_APPROACHING,
            league=row.league,
            title=row.name,
            path=row.get_absolute_url(),
            text=phrases.DEADLINE_APPROACHING(time=at),
            data={name: row.pk, "deadline": at},
            zone=row.zone,
            subject=str(announced.pk),
        )
        emit(event)


def forget_past_deadlines() -> None:
    AnnouncedDeadline.objects.filter(at__lt=timezone.now() - WARNING_TIME).delete()
