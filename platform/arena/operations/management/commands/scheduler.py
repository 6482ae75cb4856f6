from typing import Any

from arena.celery import app
from arena.operations.command import ArenaCommand


class Command(ArenaCommand):
    help = "Runs the scheduler, Celery's beat, alone. Its tick starts whatever is due."

    def handle(self, *args: Any, **options: Any) -> None:
        app.Beat(quiet=True, redirect_stdouts=False, loglevel="WARNING").run()
