"""Turns fixtures into queued matches, a few at a time and no earlier than their round allows."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby

from django.db.models import Max
from django.utils import timezone

from arena.bots.models import Bot, Version
from arena.jobs.hosts import live_hosts
from arena.matches.models import Match
from arena.matches.playable import playable_on
from arena.matches.queueing import queue_matches
from arena.tournaments.models import Fixture, Tournament
from arena.tournaments.services.locking import note_change
from tablic.tournament.fixture import MOST_EXTRA_DEALS, Part


def queue_length() -> int:
    """How many matches to keep queued: enough for every worker, and so few that tournaments take turns."""
    return 2 * sum(host.slots for host in live_hosts()) + 2


def opens_at(tournament: Tournament, round_number: int) -> datetime | None:
    """Gives a round's earliest start, or None while that depends on the end of the round before."""
    times = [tournament.started_at or tournament.starts_at, *tournament.later_round_times[: round_number - 1]]
    if tournament.round_gap:
        earlier = tournament.fixtures.filter(round__lt=round_number)
        if earlier.filter(decided_at=None).exists():
            return None
        if ended := earlier.aggregate(last=Max("decided_at"))["last"]:
            times.append(ended + timedelta(minutes=tournament.round_gap))
    return max(times)


def queue_next_matches(tournament: Tournament) -> None:
    """Fills the queue with the next fixtures. A match that failed or can't be played takes up no room."""
    undecided = tournament.fixtures.filter(decided_at=None)
    under_way = playable_on(live_hosts()).filter(
        pk__in=undecided.values("match"), status__in=Match.UNFINISHED
    )
    waiting = undecided.filter(match=None)[: max(queue_length() - under_way.count(), 0)]
    for round_number, fixtures in groupby(waiting, lambda fixture: fixture.round):
        opening = opens_at(tournament, round_number)
        if opening is None or opening > timezone.now():
            return
        _queue(tournament, list(fixtures))


def _queue(tournament: Tournament, fixtures: Sequence[Fixture]) -> None:
    entrants = {entrant for fixture in fixtures for entrant in fixture.entrants}
    entries = tournament.entries.filter(seeding_rank__in=entrants).select_related("version__bot")
    versions = {entry.seeding_rank: entry.version for entry in entries if entry.version}
    for fixture in fixtures:
        lineup = [versions[entrant] for entrant in fixture.entrants]
        [fixture.match] = queue_matches(
            tournament.league,
            [lineup],
            Match.Kind.TOURNAMENT,
            Match.Priority.SCHEDULED,
            round=fixture.round,
            deals=tournament.deals,
            extra_deals=0 if fixture.part == Part.GROUP else MOST_EXTRA_DEALS,
            target=tournament.target,
            move_ms=tournament.move_ms,
            bank_ms=tournament.bank_ms,
            hidden=tournament.hides(fixture.round),
            rated=tournament.rated and not _could_collude(lineup),
        )
    Fixture.objects.bulk_update(fixtures, ["match"])
    note_change(tournament)


def _could_collude(lineup: Sequence[Version]) -> bool:
    """Whether one person owns two bots in a match of three or four, which is then never rated."""
    if len(lineup) == 2:
        return False
    owned = {(version.bot_id, version.bot.owner_id) for version in lineup if version.bot.owner_id}
    teams = Bot.teammates.through.objects.filter(bot__in=[version.bot_id for version in lineup])
    people = [person for _, person in owned | set(teams.values_list("bot", "user"))]
    return len(set(people)) < len(people)
