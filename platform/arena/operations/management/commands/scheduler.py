from typing import Any

from arena.jobs.broker import app
from arena.operations.command import ArenaCommand


class Command(ArenaCommand):
    help = "Runs the scheduler alone. Its tick starts whatever is due."

    def handle(self, *args: Any, **options: Any) -> None:
        app.Beat(quiet=True, redirect_stdouts=False, loglevel="WARNING").run()
