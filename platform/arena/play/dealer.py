"""The dealer: one worker job that runs the bots of all active games in Play, and ends when there are none."""

import contextlib
import logging
import threading
import time
from concurrent.futures import Future, wait
from itertools import groupby
from operator import attrgetter

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from arena.bots.trust import barred_bots
from arena.jobs.hosts import languages_not_ready_on
from arena.jobs.life_cycle import RETRY_DELAY, finishing
from arena.jobs.models import Host, Job
from arena.play.models import DealerJob, HumanGame, Seat, from_lines
from arena.play.running_bots import Outcome, RunningBots
from arena.play.services import add_decision, end_by_fault

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.04
_SECONDS_TO_CLOSE = 2


def playable_on(host: Host) -> QuerySet[HumanGame]:
    barred, lacking = barred_bots([host]), languages_not_ready_on(host)
    unfit = Seat.objects.filter(Q(version__bot__in=barred) | Q(version__built__language__in=lacking))
    return HumanGame.objects.exclude(Exists(unfit.filter(game=OuterRef("pk"))))


def deal(job: DealerJob, host: Host) -> None:
    with contextlib.closing(Dealer(job, host)) as dealer:
        while dealer.poll():
            dealer.pause()
    with finishing(job):
        HumanGame.objects.filter(dealer=job).update(dealer=None)


class Dealer:
    def __init__(self, job: DealerJob, host: Host) -> None:
        self._job, self._host = job, host
        self._running: dict[int, RunningBots] = {}
        self._thinking: dict[int, Future[Outcome]] = {}
        self._closing: list[Future[None]] = []
        self._retry_at: dict[int, float] = {}
        self._refreshed = time.monotonic()
        self._answered = threading.Event()

    def poll(self) -> bool:
        """Stores the bots' decisions, takes on new games and releases idle ones.

        Returns False if no game is left, or the worker is stopping.
        """
        self._answered.clear()
        if answered := sorted(pk for pk, answer in self._thinking.items() if answer.done()):
            with transaction.atomic():  # one wait for SQLite's write lock serves every game
                for pk in answered:
                    self._store(pk, self._thinking.pop(pk))
        if time.monotonic() > self._refreshed + 1:
            self._host.refresh_from_db()  # it may have tested a language, or been told to stop
            self._refreshed = time.monotonic()
        awake = HumanGame.objects.filter(awake_until__gt=timezone.now(), turn__isnull=False).order_by()
        rows = list(awake.values_list("pk", "dealer__lease", "dealer__status", "awaits"))
        held = {pk for pk, lease, _, _ in rows if lease == self._job.lease}
        for pk in self._running.keys() - held:
            self._release(pk)
        now = time.monotonic()
        offered = [pk for pk, _, status, _ in rows if pk in held or status == Job.Status.QUEUED]
        taken = self._take(
            [pk for pk in offered if pk not in self._running and self._retry_at.get(pk, 0) < now]
        )
        due = {pk for pk, _, _, awaits in rows if awaits == HumanGame.Awaits.BOT and pk in self._running}
        self._advance((due | taken) - self._thinking.keys())
        return bool(held or self._running) and not self._host.stopped

    def pause(self) -> None:
        self._answered.wait(_POLL_SECONDS)

    def close(self) -> None:
        for pk in list(self._running):
            self._release(pk)
        wait(self._closing, _SECONDS_TO_CLOSE)

    def _held(self) -> QuerySet[HumanGame]:
        return HumanGame.objects.filter(dealer__in=DealerJob.objects.filter(lease=self._job.lease))

    def _take(self, offered: list[int]) -> set[int]:
        """Takes games over from the dealer jobs that were queued for them. Returns those that it has got."""
        if not offered:
            return set()
        playable = playable_on(self._host).filter(pk__in=offered)
        with transaction.atomic():  # once for all, since a whole club may sit down together
            queued = DealerJob.objects.filter(pk__in=playable.values("dealer"), status=Job.Status.QUEUED)
            jobs = list(queued.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))
            DealerJob.objects.filter(pk__in=jobs).update(status=Job.Status.FINISHED, ended_at=timezone.now())
            in_order = HumanGame.objects.filter(dealer__in=jobs).select_for_update(no_key=True).order_by("pk")
            HumanGame.objects.filter(pk__in=list(in_order.values_list("pk", flat=True))).update(
                dealer=self._job
            )
        seats = Seat.objects.filter(game__in=playable.filter(dealer=self._job))
        seats = seats.select_related("game__league", "version__bot", "version__built")
        for human_game, own in groupby(seats, attrgetter("game")):
            human_game.seated = list(own)
            self._running[human_game.pk] = RunningBots(human_game, sandboxed=self._host.sandboxed)
        if unfit := set(offered) - set(playable.values_list("pk", flat=True)):
            self._retry_at |= dict.fromkeys(unfit, time.monotonic() + RETRY_DELAY.total_seconds())
            self._held().filter(pk__in=unfit).update(dealer=None)
        return self._running.keys() & offered

    def _advance(self, game_ids: set[int]) -> None:
        for pk, text in (
            self._held().filter(pk__in=game_ids).values_list("pk", "decisions") if game_ids else ()
        ):
            self._thinking[pk] = self._running[pk].advance(from_lines(text))
            self._thinking[pk].add_done_callback(lambda _: self._answered.set())

    def _store(self, pk: int, answer: Future[Outcome]) -> None:
        row = self._held().filter(pk=pk)
        if failure := answer.exception():
            logger.warning("The bots of game %s must be started again: %r", pk, failure)
            self._retry_at[pk] = time.monotonic() + RETRY_DELAY.total_seconds()
            self._release(pk)
            return
        step, decision, following, fault = answer.result()
        if fault:
            end_by_fault(row, fault)
        elif following and decision is not None and not add_decision(row, step, decision, following):
            self._release(pk)

    def _release(self, pk: int) -> None:
        self._thinking.pop(pk, None)
        self._closing = [each for each in self._closing if not each.done()] + [self._running.pop(pk).close()]
