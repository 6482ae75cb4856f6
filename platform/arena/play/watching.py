"""Wakes the pages of a table when its game changes. One query serves all that wait in a web process."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from django.db import Error, connection

from arena.play.models import HumanGame

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.05


class _Waiter(NamedTuple):
    game_id: int
    revision: int
    until: float
    wake: Callable[[], None]


_waiting: set[_Waiter] = set()
_guard = threading.Lock()


def wake_at_a_change(human_game: HumanGame, seconds: float, wake: Callable[[], None]) -> None:
    """Calls `wake` if the game changes or is deleted within so many seconds."""
    with _guard:
        if not _waiting:
            threading.Thread(target=_watch, name="tables", daemon=True).start()
        _waiting.add(_Waiter(human_game.pk, human_game.revision, time.monotonic() + seconds, wake))


def _watch() -> None:
    """Runs while anyone waits."""
    with contextlib.closing(connection):
        while True:
            time.sleep(_POLL_SECONDS)
            with _guard:
                waiters = list(_waiting)
            revisions, now = _revisions({each.game_id for each in waiters}), time.monotonic()
            done = [
                each for each in waiters if revisions.get(each.game_id) != each.revision or each.until < now
            ]
            for waiter in done:
                if waiter.until >= now:  # else its connection may be holding a later answer
                    waiter.wake()
            with _guard:
                _waiting.difference_update(done)
                if not _waiting:
                    return


def _revisions(game_ids: set[int]) -> dict[int, int]:
    try:
        return dict(HumanGame.objects.filter(pk__in=game_ids).order_by().values_list("pk", "revision"))
    except Error as error:  # every page then asks again, and is told of the outage
        logger.warning("Can't watch the tables: %s", error)
        connection.close()
        return {}
