"""The dealer is one process of a worker. It runs the bots of every table, and leaves when none is awake."""

import contextlib
import logging
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future, wait
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from arena.bots.trust import barred_bots
from arena.data_folder import locked
from arena.jobs.hosts import host_lock, languages_beyond
from arena.jobs.models import Host
from arena.play.access import with_bots
from arena.play.models import Table, from_lines
from arena.play.services import add_decision, end_by_fault
from arena.play.sitting import Outcome, Sitting

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=6)
_LOOK_SECONDS = 0.02
_SECONDS_TO_CLOSE = 2


def deal(host: Host, should_stop: Callable[[], bool] = lambda: False) -> None:
    """Returns at once if this machine has a dealer already."""
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(locked(host_lock(host.name, "dealer"), wait=False))
        except BlockingIOError:
            return
        dealer = stack.enter_context(contextlib.closing(Dealer(host)))
        while not should_stop() and dealer.look_around():
            dealer.pause()


class Dealer:
    def __init__(self, host: Host) -> None:
        self._host, self._id = host, uuid.uuid4()
        self._sittings: dict[int, Sitting] = {}
        self._thinking: dict[int, Future[Outcome]] = {}
        self._closing: list[Future[None]] = []
        self._passed_over: set[int] = set()
        self._renewed = time.monotonic()
        self._answered = threading.Event()

    def look_around(self) -> bool:
        """Does all that is due. False if it has no table."""
        self._answered.clear()
        if answered := [pk for pk, thought in self._thinking.items() if thought.done()]:
            with transaction.atomic():  # one wait for SQLite's write lock serves every table
                for pk in answered:
                    self._store(pk, self._thinking.pop(pk))
        now = timezone.now()
        awake = Table.objects.filter(awake_until__gt=now).order_by()
        rows = list(awake.values_list("pk", "dealer", "held_until", "awaits"))
        for pk in self._sittings.keys() - {row[0] for row in rows if row[1] == self._id}:
            self._let_go(pk)
        for pk, _dealer, held_until, awaits in rows:
            if pk in self._sittings:
                if awaits == Table.Awaits.BOT and pk not in self._thinking:
                    self._advance(pk)
            elif held_until <= now and pk not in self._passed_over:
                self._take(pk)
        self._renew()
        return bool(self._sittings)

    def pause(self) -> None:
        self._answered.wait(_LOOK_SECONDS)

    def close(self) -> None:
        self._closing += [sitting.close() for sitting in self._sittings.values()]
        self._sittings.clear()
        wait(self._closing, _SECONDS_TO_CLOSE)
        self._held().update(dealer=None, held_until=timezone.now())

    def _held(self) -> QuerySet[Table]:
        return Table.objects.filter(dealer=self._id)

    def _take(self, pk: int) -> None:
        now, row = timezone.now(), Table.objects.filter(pk=pk)
        table = with_bots(row).first()
        if table is None or not self._can_run(table):
            self._passed_over.add(pk)
        elif row.filter(held_until__lte=now).update(dealer=self._id, held_until=now + LEASE):
            self._sittings[pk] = Sitting(table, sandboxed=self._host.sandboxed)
            self._advance(pk)

    def _can_run(self, table: Table) -> bool:
        self._host.refresh_from_db()  # it may have proved a language meanwhile
        versions, beyond = table.bots.values(), languages_beyond(self._host)
        barred = barred_bots([self._host]).filter(pk__in=[version.bot_id for version in versions])
        return not barred.exists() and all(
            each.built and each.built.language not in beyond for each in versions
        )

    def _advance(self, pk: int) -> None:
        for text in self._held().filter(pk=pk).values_list("decisions", flat=True):
            self._thinking[pk] = self._sittings[pk].advance(from_lines(text))
            self._thinking[pk].add_done_callback(lambda _: self._answered.set())

    def _store(self, pk: int, thought: Future[Outcome]) -> None:
        row = self._held().filter(pk=pk)
        if failure := thought.exception():
            logger.warning("The bots of table %s must be started again: %r", pk, failure)
            self._let_go(pk, LEASE)
            return
        step, decision, awaits, fault = thought.result()
        if fault:
            end_by_fault(row, fault)
        elif decision is not None and not add_decision(row, step, decision, awaits):
            self._let_go(pk)

    def _let_go(self, pk: int, rest: timedelta = timedelta()) -> None:
        self._thinking.pop(pk, None)
        self._closing = [each for each in self._closing if not each.done()] + [self._sittings.pop(pk).close()]
        self._held().filter(pk=pk).update(dealer=None, held_until=timezone.now() + rest)

    def _renew(self) -> None:
        if time.monotonic() - self._renewed > LEASE.total_seconds() / 3:
            self._renewed = time.monotonic()
            self._passed_over.clear()
            self._held().filter(pk__in=list(self._sittings)).update(held_until=timezone.now() + LEASE)
