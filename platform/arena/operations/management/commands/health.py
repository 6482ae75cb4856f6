from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from arena.jobs.hosts import answering_hosts, host_name, scheduler_ticks
from arena.operations.command import ArenaCommand


class Command(ArenaCommand):
    help = "Exits with 1 unless this machine's worker, or the scheduler, was heard from in the last minute."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("part", choices=["worker", "scheduler"])

    def handle(self, *args: Any, part: str, **options: Any) -> None:
        if not (
            answering_hosts().filter(name=host_name()).exists() if part == "worker" else scheduler_ticks()
        ):
            raise CommandError(f"The {part} has not been heard from in the last minute.")
        self.say(f"The {part} is alive.")
