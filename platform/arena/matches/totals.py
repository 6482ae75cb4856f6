"""Adds a result to the running totals, inside the transaction that stores it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

from django.db import transaction
from django.db.models import F, QuerySet

from arena.bots.models import BENCHING_STREAK, Version
from arena.bots.versions import lock_bot, update_active_version
from arena.jobs.steps import Moment
from arena.leagues.services import note_change
from arena.matches.models import HeadToHead, Match, Participant, Statistics, WithheldResult
from tablic.ratings.evidence import PairEvidence
from tablic.referee import Report
from tablic.testing.tally import Tally

Evidence = Mapping[tuple[int, int], PairEvidence]
"""By two positions, the lower first."""
_PairDeals = Mapping[tuple[int, int], Mapping[float, int]]


def add_to_totals(
    match: Match,
    participants: Sequence[Participant],
    tally: Tally,
    reports: Sequence[Report],
    evidence: Evidence,
) -> None:
    # The match's row is locked by now, so it can't be revealed between this look and the commit.
    if match.rated and match.hidden and Match.objects.filter(pk=match.pk, hidden=True).exists():
        rows = [[*pair, *count] for pair, deals in tally.pair_deals.items() for count in deals.items()]
        points = [[*pair, *each] for pair, each in evidence.items()]
        WithheldResult.objects.create(match=match, pair_deals=rows, evidence=points)
    elif match.rated or match.has_own_totals:
        on_ladder = _distinct(participants) if match.kind == Match.Kind.LADDER else []
        # These may be benched, and a bot is locked before its versions.
        faulty = [lock_bot(bot_id) for bot_id in sorted({each.bot_id for each in on_ladder if each.faults})]
        _add_to_pairs(match, participants, tally.pair_deals, evidence)
        for participant in on_ladder:
            _add_to_statistics(participant, tally, reports)
            _update_fault_streak(participant, tally)
        for bot in faulty:
            if bot.active_version and bot.active_version.benched:
                update_active_version(bot)
        if match.rated:
            note_change(match.league_id)


def revealed_results(now: Moment) -> QuerySet[WithheldResult]:
    return WithheldResult.objects.filter(match__hidden=False).select_related("match__league")


@transaction.atomic
def count_revealed_result(withheld: WithheldResult) -> None:
    if not WithheldResult.objects.filter(pk=withheld.pk).delete()[0]:  # another worker was first
        return
    pair_deals: defaultdict[tuple[int, int], dict[float, int]] = defaultdict(dict)
    for first, second, legs, deals in withheld.pair_deals:
        pair_deals[first, second][legs] = deals
    evidence = {(first, second): PairEvidence(*sums) for first, second, *sums in withheld.evidence}
    _add_to_pairs(withheld.match, list(withheld.match.participants.all()), pair_deals, evidence)
    note_change(withheld.match.league_id)


def _distinct(participants: Sequence[Participant]) -> list[Participant]:
    """Returns one participant per version, in version order, which is the order of locking."""
    return sorted({each.version_id: each for each in participants}.values(), key=lambda each: each.version_id)


def _add_to_pairs(
    match: Match, participants: Sequence[Participant], pair_deals: _PairDeals, evidence: Evidence
) -> None:
    for first, second in combinations(_distinct(participants), 2):
        pair, _ = HeadToHead.objects.select_for_update().get_or_create(
            league=match.league,
            batch=match.batch if match.has_own_totals else None,
            first_id=first.version_id,
            second_id=second.version_id,
        )
        pair.add_deals(pair_deals[first.position, second.position], len(match.league.seating.legs()))
        if found := evidence.get((first.position, second.position)):
            pair.add_points(found)
        elif found := evidence.get((second.position, first.position)):
            pair.add_points(found.reversed())
        pair.save()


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


def _update_fault_streak(participant: Participant, tally: Tally) -> None:
    """Updates a version's streak of faulty matches. Games that ended in another bot's fault are ignored."""
    decisive = tally.games - sum(faults.total() for faults in tally.faults) + participant.faults
    if decisive and participant.version.bot.owner_id:
        streak = F("faulty_streak") + 1 if 2 * participant.faults > decisive else 0
        playing = Version.objects.filter(pk=participant.version_id, faulty_streak__lt=BENCHING_STREAK)
        playing.update(faulty_streak=streak)
