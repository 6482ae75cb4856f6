"""Chooses the fixtures to play next, once their round has opened, and plans their matches."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby

from django.db.models import Max
from django.utils import timezone

from arena.bots.models import Bot, Version
from arena.matches.batches.planner import PlannedMatch
from arena.tournaments.models import Fixture, Tournament
from tablic.tournament.fixture import MAX_EXTRA_DEALS, Part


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


def next_fixtures(tournament: Tournament, count: int) -> list[Fixture]:
    """Returns up to `count` fixtures that have no match yet, and whose round has opened."""
    chosen: list[Fixture] = []
    waiting = tournament.fixtures.filter(decided_at=None, match=None)[:count]
    for round_number, fixtures in groupby(waiting, lambda fixture: fixture.round):
        opening = opens_at(tournament, round_number)
        if opening is None or opening > timezone.now():
            break
        chosen += fixtures
    return chosen


def planned_matches(tournament: Tournament, fixtures: Sequence[Fixture]) -> list[PlannedMatch]:
    entrants = {entrant for fixture in fixtures for entrant in fixture.entrants}
    entries = tournament.entries.filter(seeding_rank__in=entrants).select_related("version__bot")
    versions = {entry.seeding_rank: entry.version for entry in entries if entry.version}
    terms = {name: getattr(tournament, name) for name in ("deals", "target", "move_ms", "bank_ms")}
    planned = []
    for fixture in fixtures:
        lineup = [versions[entrant] for entrant in fixture.entrants]
        own = {
            "round": fixture.round,
            "extra_deals": 0 if fixture.part == Part.GROUP else MAX_EXTRA_DEALS,
            "hidden": tournament.hides(fixture.round),
            "rated": tournament.rated and not _could_collude(lineup),
        }
        planned.append(PlannedMatch(lineup, terms | own))
    return planned


def _could_collude(lineup: Sequence[Version]) -> bool:
    """Whether one person owns two bots in a match of three or four, which is then never rated."""
    if len(lineup) == 2:
        return False
    owned = {(version.bot_id, version.bot.owner_id) for version in lineup if version.bot.owner_id}
    teams = Bot.teammates.through.objects.filter(bot__in=[version.bot_id for version in lineup])
    people = [person for _, person in owned | set(teams.values_list("bot", "user"))]
    return len(set(people)) < len(people)
