"""The dealer: one worker job that runs the bots of all active games in Play, and ends when there are none."""

import contextlib
import logging
import threading
import time
from concurrent.futures import Future, wait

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

_POLL_SECONDS = 0.02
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
        for pk, _, status, awaits in rows:
            if pk in self._running:
                if awaits == HumanGame.Awaits.BOT and pk not in self._thinking:
                    self._advance(pk)
            elif (pk in held or status == Job.Status.QUEUED) and self._retry_at.get(pk, 0) < time.monotonic():
                self._take(pk)
        return bool(held or self._running) and not self._host.stopped

    def pause(self) -> None:
        self._answered.wait(_POLL_SECONDS)

    def close(self) -> None:
        for pk in list(self._running):
            self._release(pk)
        wait(self._closing, _SECONDS_TO_CLOSE)

    def _held(self) -> QuerySet[HumanGame]:
        return HumanGame.objects.filter(dealer__in=DealerJob.objects.filter(lease=self._job.lease))

    def _take(self, pk: int) -> None:
        """Takes a game over from the dealer job that was queued for it, and starts its bots."""
        human_game = playable_on(self._host).filter(pk=pk).select_related("league").first()
        if human_game is None:
            self._retry_at[pk] = time.monotonic() + RETRY_DELAY.total_seconds()
            self._held().filter(pk=pk).update(dealer=None)
            return
        if human_game.dealer_id != self._job.pk:
            with transaction.atomic():
                queued = DealerJob.objects.filter(pk=human_game.dealer_id or 0, status=Job.Status.QUEUED)
                if not queued.update(status=Job.Status.FINISHED, ended_at=timezone.now()):
                    return
                HumanGame.objects.filter(dealer=human_game.dealer_id).update(dealer=self._job)
        self._running[pk] = RunningBots(human_game, sandboxed=self._host.sandboxed)
        self._advance(pk)

    def _advance(self, pk: int) -> None:
        for text in self._held().filter(pk=pk).values_list("decisions", flat=True):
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
