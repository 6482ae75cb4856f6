"""A worker plays a match, and stores its result in one transaction."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from django.db import Error
from django.utils import timezone

from arena.bots.store import load_program
from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.matches.files import remove_old_ladder_logs, store_log, store_record
from arena.matches.models import Batch, Match, Participant
from arena.matches.totals import add_to_totals
from arena.storage.discarding import keep_files
from arena.translation.coded_messages import to_json
from tablic import referee
from tablic.messages import message
from tablic.ratings.evidence import evidence_of
from tablic.testing.tally import Tally
from tablic.tournament.fixture import is_level, scores_of

PROGRESS_SECONDS = 1


def play_match(match: Match, host: Host) -> None:
    match.started_at = timezone.now()
    participants = list(match.participants.select_related("version__bot", "version__built"))
    bots = []
    for participant in participants:
        assert participant.version.built is not None
        bots.append(referee.Bot(participant.version.bot.name, load_program(participant.version.built)))
    plan = referee.Match(bots, match.terms, match.seed, match.deals, host.sandboxed)
    reports = list(_noting_progress(match, plan.play()))
    while plan.deals < match.deals + match.extra_deals and is_level(scores_of(_tally(plan, reports))):
        plan = replace(plan, deals=plan.deals + 1)
        reports += [plan.play_leg(leg) for leg in islice(plan.legs(), len(reports), None)]
    store_result(match, participants, plan, reports)


def _noting_progress(match: Match, reports: Iterator[referee.Report]) -> Iterator[referee.Report]:
    """Stores the count of games now and then. A quick match never takes the write lock for it."""
    held, noted_at = Match.objects.filter(pk=match.pk, lease=match.lease), time.monotonic()
    if match.games_played:
        held.update(games_played=0)
    for count, report in enumerate(reports, 1):
        if time.monotonic() - noted_at >= PROGRESS_SECONDS:
            with contextlib.suppress(Error):  # no reason to give up the match
                held.update(games_played=count)
            noted_at = time.monotonic()
        yield report


def _tally(plan: referee.Match, reports: Sequence[referee.Report]) -> Tally:
    tally = Tally(plan.terms.seating)
    for report in reports:
        tally.add(report.game)
    return tally


def store_result(
    match: Match, participants: Sequence[Participant], plan: referee.Match, reports: Sequence[referee.Report]
) -> None:
    tally, extra_deals = _tally(plan, reports), max(plan.deals - match.deals, 0)
    record = plan.record([report.game for report in reports])
    record_path = store_record(match, record)
    evidence = evidence_of(record) if match.rated or match.has_own_totals else {}
    for participant in participants:
        _fill_in(participant, tally, reports)
        participant.log_path = store_log(match, participant.position, reports)
    with finishing(match):
        Match.objects.filter(pk=match.pk).update(
            record_path=record_path,
            draws=tally.draws,
            extra_deals_played=extra_deals,
            started_at=match.started_at,
        )
        Participant.objects.bulk_update(
            participants, ["wins", "faults", "points", "first_fault", "first_fault_message", "log_path"]
        )
        keep_files([record_path, *(participant.log_path for participant in participants)])
        add_to_totals(match, participants, tally, reports, evidence)
        if match.batch_id:  # in case this process dies before it has moved the batch on
            Batch.objects.filter(pk=match.batch_id).update(wake_at=timezone.now())
    for participant in participants:
        if participant.log_path and match.kind == Match.Kind.LADDER:
            remove_old_ladder_logs(participant.bot_id)


def _fill_in(participant: Participant, tally: Tally, reports: Sequence[referee.Report]) -> None:
    participant.wins = tally.wins[participant.position]
    participant.points = tally.points[participant.position]
    participant.faults = tally.faults[participant.position].total()
    for number, report in enumerate(reports, 1):
        if report.fault and report.game["seats"][report.fault.seat] == participant.position:
            fault = message("in_game", number=number, fault=referee.explain_fault(report))
            participant.first_fault, participant.first_fault_message = fault, to_json(fault)
            return
