from typing import Any

from arena.celery import app
from arena.operations.command import ArenaCommand


class Command(ArenaCommand):
    help = "Runs only the scheduler (Celery beat), which starts periodic work."

    def handle(self, *args: Any, **options: Any) -> None:
        app.Beat(quiet=True, redirect_stdouts=False, loglevel="WARNING").run()
