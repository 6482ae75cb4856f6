"""A worker plays a match, and stores its result in one transaction."""

from collections.abc import Sequence
from itertools import combinations

from django.core.files.storage import default_storage
from django.db.models import F, QuerySet

from arena.bots.store import load_program
from arena.bots.trust import barred_bots
from arena.jobs.life_cycle import LeaseLost, finishing
from arena.jobs.models import Host
from arena.matches.files import store_log, store_record
from arena.matches.models import HeadToHead, Match, Participant
from tablic import referee
from tablic.tally import Tally


def matches_for(host: Host) -> QuerySet[Match]:
    return Match.objects.exclude(participants__version__bot__in=barred_bots([host])).order_by(
        "priority", "id"
    )


def play_match(match: Match, host: Host) -> None:
    participants = list(match.participants.select_related("version__bot", "version__built"))
    bots = []
    for participant in participants:
        assert participant.version.built is not None
        bots.append(referee.Bot(participant.version.bot.name, load_program(participant.version.built)))
    plan = referee.Match(bots, match.league.terms(match.target), match.seed, match.deals, host.sandboxed)
    store_result(match, participants, plan, list(plan.play()))


def store_result(
    match: Match, participants: Sequence[Participant], plan: referee.Match, reports: Sequence[referee.Report]
) -> None:
    tally = Tally(plan.terms.seating)
    for report in reports:
        tally.add(report.game)
    record_path = store_record(match, plan.record([report.game for report in reports]))
    for participant in participants:
        _fill_in(participant, tally, reports)
        participant.log_path = store_log(match, participant.position, reports)
    try:
        with finishing(match):
            Match.objects.filter(pk=match.pk).update(record_path=record_path, draws=tally.draws)
            Participant.objects.bulk_update(participants, ["wins", "faults", "first_fault", "log_path"])
            if match.is_rated:
                _add_to_totals(match, participants, tally)
    except LeaseLost:
        for path in filter(None, [record_path, *(participant.log_path for participant in participants)]):
            default_storage.delete(path)
        raise


def _fill_in(participant: Participant, tally: Tally, reports: Sequence[referee.Report]) -> None:
    participant.wins = tally.wins[participant.position]
    participant.faults = tally.faults[participant.position].total()
    for number, report in enumerate(reports, 1):
        if report.fault and report.game["seats"][report.fault.seat] == participant.position:
            participant.first_fault = f"Game {number}. {referee.explain_fault(report)}"
            return


def _add_to_totals(match: Match, participants: Sequence[Participant], tally: Tally) -> None:
    for first, second in combinations(sorted(participants, key=lambda each: each.version_id), 2):
        pair, _ = HeadToHead.objects.get_or_create(
            league=match.league, first=first.version, second=second.version
        )
        won = tally.pair_wins[first.position, second.position]
        HeadToHead.objects.filter(pk=pair.pk).update(
            games=F("games") + tally.games, first_wins=F("first_wins") + won
        )
