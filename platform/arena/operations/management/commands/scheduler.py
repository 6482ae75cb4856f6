import logging
import threading
import time
from typing import Any

from django.db import connection

from arena.jobs.broker import app
from arena.jobs.outages import is_outage
from arena.operations.command import ArenaCommand
from arena.tournaments.running.blockages import report_blockages

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_WATCHES = 5


class Command(ArenaCommand):
    help = "Runs the scheduler alone. Its tick starts whatever is due."

    def handle(self, *args: Any, **options: Any) -> None:
        threading.Thread(target=_watch_tournaments, daemon=True).start()
        app.Beat(quiet=True, redirect_stdouts=False, loglevel="WARNING").run()


def _watch_tournaments() -> None:
    """Here and not on a worker, so that organisers are told, and mail goes out, even when none is left."""
    while True:
        time.sleep(_SECONDS_BETWEEN_WATCHES)
        try:
            report_blockages()
        except Exception as error:
            logger.warning("Can't watch the tournaments: %s", error, exc_info=not is_outage(error))
            connection.close()
