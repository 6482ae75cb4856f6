"""The league's best bots play an evening's deals too, in the seat that people hold. No log is kept."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from arena.bots.models import BENCHING_STREAK, Version
from arena.bots.store import load_program
from arena.bots.trust import barred_bots
from arena.evenings.access import lock_evening
from arena.evenings.models import TARGET, BotDeal, DealScore, Evening
from arena.evenings.scoring import lead_in
from arena.jobs.broker import dispatch_soon
from arena.jobs.hosts import languages_not_ready_on
from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.ladder.selectors import leaderboard
from arena.play.models import HumanGame, Seat, as_line
from tablic import referee
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tablic.referee.decisions import make

BOTS_IN_AN_EVENING, BOTS_IN_A_DAY = 3, 6


def invite_best_bots(evening: Evening) -> None:
    """Queues their deals when the first person sits down, so an evening that nobody plays costs nothing."""
    if evening.attendees.exists():
        return
    for version in _best_versions(evening)[: BOTS_IN_A_DAY if evening.day else BOTS_IN_AN_EVENING]:
        attendee = evening.attendees.create(version=version)
        BotDeal.objects.bulk_create(BotDeal(attendee=attendee, deal=deal) for deal in range(evening.deals))
    dispatch_soon()


def _best_versions(evening: Evening) -> list[Version]:
    """Lists the top of the leaderboard, and then the house bots. A hidden leaderboard is left out."""
    league = evening.league
    fit = leaderboard(league).filter(
        version__faulty_streak__lt=BENCHING_STREAK,
        version__bot__retired=False,
        version__bot__disqualified=False,
    )
    best = [] if league.leaderboard_hidden else [each.version for each in fit[:BOTS_IN_A_DAY]]
    house = Version.objects.filter(active_in__in=league.bots.competing().filter(owner=None))
    return [*best, *house.exclude(bot__in=[each.bot_id for each in best]).order_by("-bot")]


def deals_suited_to(host: Host, jobs: QuerySet[BotDeal]) -> QuerySet[BotDeal]:
    barred, lacking = barred_bots([host]), languages_not_ready_on(host)
    for version in ("attendee__version", "attendee__evening__version"):
        jobs = jobs.exclude(
            Q(**{f"{version}__bot__in": barred}) | Q(**{f"{version}__built__language__in": lacking})
        )
    return jobs.order_by("deal", "pk")


def play_deal(job: BotDeal, host: Host) -> None:
    evening, own = job.attendee.evening, job.attendee.version
    assert own
    league, seat = evening.league, evening.seat_in(job.deal)
    terms, opponent = league.terms(TARGET), _runnable(evening.version)
    bots = [_runnable(own), *[opponent] * (terms.seating.sides - 1)]
    leg = referee.Leg(job.deal, tuple(int(each != seat) for each in range(league.players)))
    match = referee.Match(bots, terms, evening.seed, evening.deals, host.sandboxed)
    report = match.play_leg(leg)
    decisions = _decisions_in(Replay(checked_record(match.record([report.game]))))
    with transaction.atomic():
        closes_at = lock_evening(evening.pk).closes_at
        with finishing(job):
            _store(job, leg, report, decisions, closes_at)


def _store(
    job: BotDeal, leg: referee.Leg, report: referee.Report, decisions: list[str], closes_at: datetime
) -> None:
    evening, own = job.attendee.evening, job.attendee.version
    league, seat = evening.league, evening.seat_in(job.deal)
    human_game = HumanGame.objects.create(
        league=league,
        teams=league.teams,
        rules_json=league.rules_json,
        target=TARGET,
        seed=evening.seed,
        deal=job.deal,
        closes_at=closes_at,
        decisions="".join(decisions),
        step=len(decisions),
        awaits=HumanGame.Awaits.NOBODY,
        fault=report.fault and report.fault.to_json() | {"message": "", "explained": ""},
    )
    Seat.objects.bulk_create(
        Seat(game=human_game, number=number, version=evening.version if is_opponent else own)
        for number, is_opponent in enumerate(leg.seats)
    )
    DealScore.objects.create(
        attendee=job.attendee,
        deal=job.deal,
        game=human_game,
        lead=lead_in(human_game, seat),
        is_forfeit=bool(report.fault and report.fault.seat == seat),
    )


def _runnable(version: Version) -> referee.Bot:
    assert version.built
    return referee.Bot(version.bot.name, load_program(version.built))


def _decisions_in(replay: Replay) -> list[str]:
    game, lines = replay.new_game(0), []
    for decision in replay.decisions(0, game):
        make(game, decision)
        lines.append(as_line(decision))
    return lines
