"""A worker plays a test a few seconds at a time, so that all tests take turns and a crash loses little."""

import time

from django.db.models import Q, QuerySet
from django.utils import timezone

from arena.bots.models import Version
from arena.bots.store import load_program
from arena.bots.trust import barred_bots
from arena.jobs.hosts import languages_not_ready_on
from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.translation.coded_messages import to_json
from arena.workbench.models import VersionTest
from arena.workbench.quotas import seconds_left
from tablic.messages import message
from tablic.referee import Bot, Report, explain_fault
from tablic.testing.comparison import NEW, ComparisonMatch
from tablic.testing.sprt import Verdict

TURN_SECONDS = 4.0


def tests_suited_to(host: Host, tests: QuerySet[VersionTest]) -> QuerySet[VersionTest]:
    """Picks the tests that the machine can play, with the one that has waited longest first."""
    barred, lacking = barred_bots([host]), languages_not_ready_on(host)
    return (
        tests.exclude(Q(new__bot__in=barred) | Q(old__bot__in=barred))
        .exclude(Q(new__source__language__in=lacking) | Q(old__source__language__in=lacking))
        .order_by("not_before", "id")
    )


def play_turn(test: VersionTest, host: Host) -> None:
    began, allowed = time.monotonic(), seconds_left(test.requested_by, test.league)
    terms = test.league.terms()
    deals = test.max_games // terms.seating.sides
    plan = ComparisonMatch.of(
        _bot(test.new), _bot(test.old), terms, test.seed, deals, sandboxed=host.sandboxed
    )
    outcome, spent = _outcome(test, deals, allowed), 0.0
    while not outcome and spent < TURN_SECONDS:
        reports = [plan.play_leg(leg) for leg in plan.legs_of(test.score.deals)]
        test.score.add_deal([report.game for report in reports])
        if not test.first_fault and (fault := _first_fault(test, reports)):
            test.first_fault, test.first_fault_message = fault, to_json(fault)
        spent = time.monotonic() - began
        outcome = _outcome(test, deals, allowed - spent)
    row = VersionTest.objects.filter(pk=test.pk)
    with finishing(test):
        row.update(
            results=test.score.to_json(),
            seconds=test.seconds + time.monotonic() - began,
            first_fault=test.first_fault,
            first_fault_message=test.first_fault_message,
            not_before=timezone.now(),
        )
        going_on = row.filter(outcome="")  # unless it was stopped meanwhile
        if outcome:
            going_on.update(outcome=outcome)
        else:
            going_on.update(status=VersionTest.Status.QUEUED, ended_at=None, failures=0)


def _bot(version: Version) -> Bot:
    assert version.built is not None
    return Bot(str(version), load_program(version.built))


def _outcome(test: VersionTest, max_deals: int, seconds: float) -> str:
    if test.outcome:
        return test.outcome
    if (verdict := test.evidence.verdict) != Verdict.UNDECIDED:
        return VersionTest.Outcome(verdict.value)
    if test.score.deals >= max_deals:
        return VersionTest.Outcome.OUT_OF_GAMES
    return VersionTest.Outcome.OUT_OF_QUOTA if seconds <= 0 else ""


def _first_fault(test: VersionTest, reports: list[Report]) -> str:
    for report in reports:
        if not report.fault:
            continue
        is_of_new = report.game["seats"][report.fault.seat] == NEW
        if is_of_new or not test.against_another:
            version = test.new if is_of_new else test.old
            return message("lines", first=f"{version}:", second=explain_fault(report))
    return ""
