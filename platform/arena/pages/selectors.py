"""What the front page picks to show."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Case, Q, When
from django.urls import reverse
from django.utils import timezone

from arena.accounts.models import User
from arena.bots.access import visible_bots
from arena.bots.models import Bot, BotQuerySet
from arena.grades.milestones import selectors as milestones
from arena.ladder.models import Rating
from arena.ladder.selectors import with_shown_ratings
from arena.leagues.models import League
from arena.matches.models import Match
from arena.matches.selectors import with_bots
from arena.replays.showing import site_words
from arena.tournaments.access import visible_tournaments
from arena.tournaments.models import Entry, Tournament

_RECENT_MATCHES = 40
_UNRANKED = 10**6


class Deadline(NamedTuple):
    at: datetime
    name: str
    path: str
    league: League
    is_entered: bool


def bots_of(person: User, reader: User | None) -> BotQuerySet:
    """Lists the bots of a person and of their teams that the reader may see, with those that play first."""
    bots = with_shown_ratings(visible_bots(reader).owned_by(person))
    return bots.order_by("disqualified", "retired", "-pk")


def top_match(leagues: Sequence[League]) -> Match | None:
    """Picks, of these leagues' recent ladder matches without a fault, the one whose weaker bot ranks best."""
    finished = Match.objects.filter(kind=Match.Kind.LADDER, status=Match.Status.FINISHED, hidden=False)
    recent = with_bots(finished.filter(league__in=leagues).exclude(record_path=""))[:_RECENT_MATCHES]
    sound = [match for match in recent if not any(each.faults for each in match.participants.all())]
    versions = [each.version_id for match in sound for each in match.participants.all()]
    ranks = dict(Rating.objects.filter(version__in=versions).values_list("version", "rank"))
    return min(
        sound,
        key=lambda match: max(ranks.get(each.version_id) or _UNRANKED for each in match.participants.all()),
        default=None,
    )


def table_data(match: Match) -> dict[str, Any]:
    """Describes a match's games for the card table, without opening its record."""
    seating, names = match.league.seating, [each.version.bot.name for each in match.participants.all()]
    games = [
        {
            "names": [names[bot] for bot in seats],
            "colours": seats[: seating.sides],
            "url": reverse("frames", args=[match.pk, number]),
        }
        for number, seats in enumerate(seating.legs(), 1)
    ]
    return {"games": games, "words": site_words()}


def next_tournaments(user: User | None, leagues: Sequence[League]) -> tuple[list[Tournament], int]:
    """Returns a running tournament and the next one, the reader's leagues first, and counts the rest."""
    coming = visible_tournaments(user).filter(status__in=Tournament.UNFINISHED)
    in_order = coming.order_by(Case(When(league__in=leagues, then=0), default=1), "starts_at")
    is_scheduled = Q(status=Tournament.Status.SCHEDULED)
    shown = [*in_order.exclude(is_scheduled)[:1], *in_order.filter(is_scheduled)[:1]]
    return shown, coming.count() - len(shown)


def next_deadline(user: User, bots: Sequence[Bot]) -> Deadline | None:
    """Finds a person's nearest deadline: of a milestone, or of a tournament that they are in or can enter."""
    now, scheduled = timezone.now(), visible_tournaments(user).filter(status=Tournament.Status.SCHEDULED)
    entries = Entry.objects.filter(bot__in=bots, tournament__in=scheduled).select_related(
        "tournament__league"
    )
    deadlines = [_deadline(each.tournament, each.deadline, is_entered=True) for each in entries]
    is_open = Q(deadline__gt=now, league__in=user.memberships.values("league"))
    others = scheduled.filter(is_open).exclude(entry=Tournament.Admission.LIST).exclude(entries__bot__in=bots)
    deadlines += [
        _deadline(each, each.deadline, is_entered=False) for each in others.order_by("deadline")[:1]
    ]
    if task := milestones.next_deadline(user):
        milestone = task.milestone
        deadlines.append(
            Deadline(task.at, milestone.name, milestone.get_absolute_url(), milestone.league, True)
        )
    return min((each for each in deadlines if each.at > now), key=lambda each: each.at, default=None)


def _deadline(tournament: Tournament, at: datetime, *, is_entered: bool) -> Deadline:
    return Deadline(at, tournament.name, tournament.get_absolute_url(), tournament.league, is_entered)
