"""Who leads an evening, how each deal went, and what a person has played."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from django.db.models import Count, Q, QuerySet, Sum

from arena.accounts.models import User
from arena.evenings.access import visible_evenings
from arena.evenings.models import Attendee, DealScore, Evening
from arena.evenings.scoring import worst_lead
from arena.leagues.access import visible_leagues
from arena.leagues.models import League
from arena.play.access import Person

Row = TypeVar("Row")
_MAX_OFFERED = 3


class Standing(NamedTuple):
    rank: int | None
    """None for a result that is struck."""
    attendee: Attendee
    lead: int
    deals: int
    forfeits: int

    @property
    def place(self) -> int | None:
        """Its rank, once a deal has been finished. Turning up alone must win no trophy and no points."""
        return self.rank if self.deals > self.forfeits else None


class DealRow(NamedTuple):
    rank: int
    score: DealScore
    is_own: bool


class DealSummary(NamedTuple):
    number: int
    """From 1."""
    own: DealRow | None
    rows: list[DealRow]
    """Empty while the reader may yet play it."""

    @property
    def average(self) -> float | None:
        leads = [
            each.score.lead or 0
            for each in self.rows
            if each.score.attendee.user and not each.score.is_forfeit
        ]
        return sum(leads) / len(leads) if leads else None

    @property
    def best_bot(self) -> DealScore | None:
        return next((each.score for each in self.rows if each.score.attendee.version), None)


def _ranked(rows: Iterable[Row], merit: Callable[[Row], Any]) -> Iterator[tuple[int, Row]]:
    """Yields the best first, each with its place. Equals share one."""
    first_lines: dict[Any, int] = {}
    for line, row in enumerate(sorted(rows, key=merit, reverse=True), 1):
        yield first_lines.setdefault(merit(row), line), row


def all_standings(evening: Evening) -> list[Standing]:
    """Ranks the accounts, deleted ones too, by their lead. Struck results come last.

    A deal that is not played weighs as one that is given up, so neither stopping nor giving up ever pays.
    """
    accounts = evening.attendees.filter(version=None, visitor_secret="").select_related("user")
    totals: Any = accounts.annotate(
        lead=Sum("deal_scores__lead", default=0),
        deals=Count("deal_scores__lead"),
        forfeits=Count("deal_scores", filter=Q(deal_scores__is_forfeit=True)),
    )
    rows = [Standing(None, each, each.lead, each.deals, each.forfeits) for each in totals.order_by("pk")]
    forfeit = worst_lead(evening.league)
    counted = _ranked(
        (row for row in rows if not row.attendee.is_struck),
        lambda row: row.lead + forfeit * (evening.deals - row.deals),
    )
    return [
        *(row._replace(rank=rank) for rank, row in counted),
        *(row for row in rows if row.attendee.is_struck),
    ]


def standings(evening: Evening, *, with_struck: bool = False) -> list[Standing]:
    return [row for row in all_standings(evening) if row.attendee.user and (row.rank or with_struck)]


def state_of(evening: Evening) -> tuple[object, ...]:
    """Returns what an evening's live pages follow."""
    scores = DealScore.objects.filter(attendee__evening=evening)
    return evening.pk, evening.status, evening.edits, scores.aggregate(begun=Count("pk"), ended=Count("lead"))


def own_attendee(evening: Evening, person: Person) -> Attendee | None:
    return evening.attendees.filter(person.rows).first()


def deal_summaries(evening: Evening, person: Person, deals: Sequence[int]) -> list[DealSummary]:
    """Compares people and bots in these deals. Until the close, only in those that the reader has played."""
    own = own_attendee(evening, person)
    is_shown = Q(attendee__user__isnull=False, attendee__is_struck=False) | Q(attendee=own.pk if own else 0)
    if evening.league.shows_ratings_to(person.user):
        is_shown |= Q(attendee__version__bot__disqualified=False)
    else:
        is_shown |= Q(attendee__version__isnull=False, attendee__version__bot__owner=None)
    scores = DealScore.objects.filter(is_shown, attendee__evening=evening, deal__in=deals, lead__isnull=False)
    by_deal = defaultdict(list)
    for score in scores.select_related("attendee__user", "attendee__version__bot__owner"):
        by_deal[score.deal].append(score)
    summaries = []
    for deal in deals:
        ranked = _ranked(by_deal[deal], lambda score: score.lead)
        rows = [DealRow(rank, score, score.attendee == own) for rank, score in ranked]
        own_row = next((row for row in rows if row.is_own), None)
        summaries.append(DealSummary(deal + 1, own_row, rows if own_row or evening.is_closed else []))
    return summaries


def next_deal(evening: Evening, attendee: Attendee | None) -> int | None:
    """Returns the number, from 1, of the deal that someone can play now. It may be under way."""
    played = attendee.deal_scores.exclude(lead=None).count() if attendee else 0
    may_go_on = evening.is_open and played < evening.deals and not (attendee and attendee.is_struck)
    return played + 1 if may_go_on else None


def offered_evenings(user: User | None, leagues: Sequence[League]) -> list[Evening]:
    """Lists these leagues' open evenings, or else the next one."""
    coming = visible_evenings(user).filter(league__in=leagues, day=None, status__in=Evening.UNFINISHED)
    first = list(coming.order_by("starts_at", "pk")[:_MAX_OFFERED])
    return [each for each in first if each.is_open] or first[:1]


def attended(person: User, reader: User | None) -> QuerySet[Attendee]:
    """Lists someone's results in the evenings that the reader can see, the latest first."""
    rows = Attendee.objects.filter(
        user=person,
        is_struck=False,
        evening__day=None,
        evening__league__in=visible_leagues(reader),
        evening__status__in=[Evening.Status.OPEN, Evening.Status.CLOSED],
    )
    with_lead = rows.annotate(lead=Sum("deal_scores__lead", default=0)).select_related("evening__league")
    return with_lead.order_by("-evening__starts_at")
