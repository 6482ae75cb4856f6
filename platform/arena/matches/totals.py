"""Adds a result to the running totals, inside the transaction that stores it."""

from collections.abc import Sequence
from itertools import combinations

from django.db.models import F

from arena.bots.models import Version
from arena.leagues.services import note_change
from arena.matches.models import HeadToHead, Match, Participant, Statistics
from tablic.referee import Report
from tablic.tally import Tally


def add_to_totals(
    match: Match, participants: Sequence[Participant], tally: Tally, reports: Sequence[Report]
) -> None:
    if match.kind == Match.Kind.FRIENDLY:
        return
    # Rows are locked in the order of their versions. A house bot in several seats counts once.
    distinct = sorted(
        {each.version_id: each for each in participants}.values(), key=lambda each: each.version_id
    )
    for first, second in combinations(distinct, 2):
        pair, _ = HeadToHead.objects.select_for_update().get_or_create(
            league=match.league,
            closing_run_id=match.closing_run_id,
            first=first.version,
            second=second.version,
        )
        pair.add_deals(tally.pair_deals[first.position, second.position], len(match.league.seating.legs()))
        pair.save()
    if match.is_rated:
        for participant in distinct:
            _add_to_statistics(participant, tally, reports)
            _follow_faults(participant, tally)
        note_change(match.league_id)


def _add_to_statistics(participant: Participant, tally: Tally, reports: Sequence[Report]) -> None:
    totals, _ = Statistics.objects.select_for_update().get_or_create(version=participant.version)
    totals.games += tally.games
    totals.wins += participant.wins
    totals.faults += participant.faults
    totals.rounds += tally.rounds
    totals.points += tally.points[participant.position]
    if participant.faults:
        totals.last_faulted_id = participant.match_id
    for report in reports:
        seats = report.game["seats"]
        totals.sweeps += report.sweeps[seats.index(participant.position)]
        for bot, usage in zip(seats, report.game["usage"], strict=True):
            if bot == participant.position:
                totals.decisions += usage["decisions"]
                totals.cpu_ms += usage["cpu_ms"]
                totals.slowest_ms = max(totals.slowest_ms, usage["slowest_ms"])
                totals.peak_memory_mib = max(totals.peak_memory_mib, usage["peak_memory_mib"] or 0)
    totals.save()


def _follow_faults(participant: Participant, tally: Tally) -> None:
    """Games that ended in someone else's fault say nothing about this bot."""
    decisive = tally.games - sum(faults.total() for faults in tally.faults) + participant.faults
    if decisive and participant.version.bot.owner_id:
        streak = F("faulty_streak") + 1 if 2 * participant.faults > decisive else 0
        Version.objects.filter(pk=participant.version_id).update(faulty_streak=streak)
