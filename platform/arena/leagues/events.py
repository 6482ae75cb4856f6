"""Events: what has happened in a league that every member may know. Notices and webhooks follow from them.

An app declares a kind with `EVENT_KINDS.add(EventKind(...))`, and calls `emit` in the transaction that makes
the fact public.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from django.db import transaction

from arena.leagues.models import League
from arena.leagues.notices import GENERAL, NoticeKind, notify
from arena.translation.phrases import Phrase
from arena.web.hooks import Hook

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

PODIUM_SIZE = 3
"""So many places are announced, and win a trophy."""


@dataclass(frozen=True)
class EventKind:
    name: str
    """Its name in the API, such as `tournament.finished`. It never changes."""
    label: "StrOrPromise"
    notice_kind: NoticeKind = GENERAL
    still_holds: Callable[[str], bool] | None = None
    """For news of something ahead. It is given an event's `subject` before a waiting message leaves."""
    on_dropped: Callable[[str], None] | None = None
    """It is given the `subject` of a message that `still_holds` has stopped, so as to emit it again."""


class Placing(NamedTuple):
    """A line of a podium. People go by their usernames, never by a name from a class list."""

    rank: int
    name: str
    """A bot's name, or in a contest of people a username."""
    score: float | None = None
    owner: str = ""
    """The username of a bot's owner. Empty for a house bot and for a person."""
    bot: int | None = None
    category: str = ""
    """Set for the best of a prize category."""
    is_provisional: bool = False
    """Its rating is still uncertain, so it gets no medal."""


@dataclass(frozen=True, kw_only=True)
class Event:
    """It may leave the site, so it holds only what an ordinary member can see now, and no grade."""

    kind: EventKind
    league: League
    title: str
    """The name of what it is about."""
    path: str
    """The page of what it is about."""
    text: Phrase
    details: Sequence[Phrase] = ()
    """More lines, which a notice leaves out."""
    podium: Sequence[Placing] = ()
    data: Mapping[str, object] = field(default_factory=dict)
    """Ids and figures for programs, as JSON."""
    zone: str = "UTC"
    """The time zone in which its times are written."""
    subject: str = ""
    """What its kind's `still_holds` knows it by. A listener passes each subject on once."""


class EventListener(NamedTuple):
    wants: Callable[[League, EventKind], bool]
    receive: Callable[[Event], None]
    revise: Callable[[Event], None]
    """Puts this event in place of those about its path that it has not passed on yet."""
    forget: Callable[[League, str], None]
    """Drops the events about this path that it has not passed on yet."""


EVENT_KINDS: Hook[EventKind] = Hook()
EVENT_LISTENERS: Hook[EventListener] = Hook()


@transaction.atomic
def emit(event: Event, notify_users: Iterable[int] = ()) -> None:
    """Passes an event to its listeners, and gives these people a notice of it.

    The caller makes sure that it is emitted once, and has taken all its locks, since listeners take theirs.
    """
    about = {"title": event.title, "path": event.path, "zone": event.zone}
    notify(event.league, notify_users, event.text, kind=event.kind.notice_kind, **about)
    for listener in EVENT_LISTENERS:
        listener.receive(event)


def is_wanted(league: League, kind: EventKind) -> bool:
    """Says whether anything listens for this kind. Ask before making an event that is costly to make."""
    return any(listener.wants(league, kind) for listener in EVENT_LISTENERS)


def is_outdated(kind_name: str, subject: str) -> bool:
    """Says whether an event told of something ahead that has since been cancelled, moved or has passed."""
    kind = _kind_named(kind_name)
    return bool(subject and kind and kind.still_holds and not kind.still_holds(subject))


def note_dropped(kind_name: str, subject: str) -> None:
    """Tells an outdated event's kind that a message won't leave. Call it before taking a listener's locks."""
    if (kind := _kind_named(kind_name)) and kind.on_dropped:
        kind.on_dropped(subject)


def _kind_named(name: str) -> EventKind | None:
    return next((each for each in EVENT_KINDS if each.name == name), None)


@transaction.atomic
def revise_event(event: Event) -> None:
    """Rewords the notices about a page's only event, and its messages that have not left yet."""
    event.league.notices.filter(path=event.path).update(text=event.text)
    for listener in EVENT_LISTENERS:
        listener.revise(event)


@transaction.atomic
def retract_events(league: League, path: str) -> None:
    """Takes back the notices about a page that is gone, and the messages that have not left yet."""
    league.notices.filter(path=path).delete()
    for listener in EVENT_LISTENERS:
        listener.forget(league, path)
