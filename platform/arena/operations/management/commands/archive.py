from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from django.db import transaction

from arena.leagues.managing.archiving import archive, restore
from arena.leagues.models import League
from arena.operations.command import ArenaCommand
from arena.operations.setup import set_up_site
from arena.web.refusal import Refusal


class Command(ArenaCommand):
    help = "Archives leagues. With `basic classic`, the site shows only the leagues that its organisers made."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slugs", nargs="+", metavar="SLUG", help="as in the league's address")
        parser.add_argument("--undo", action="store_true", help="bring them back from the archive")

    def handle(self, *args: Any, slugs: list[str], undo: bool, **options: Any) -> None:
        set_up_site()
        leagues = League.objects.filter(
            slug__in=[each for each in slugs if each.isprintable()], deleted_at=None
        )
        if unknown := set(slugs) - {league.slug for league in leagues}:
            raise CommandError(f"There is no league {min(unknown)!r}, so nothing was changed.")
        with transaction.atomic():
            for league in leagues:
                try:
                    (restore if undo else archive)(None, league)
                except Refusal as refusal:
                    raise CommandError(f"{league.slug}: {refusal} Nothing was changed.") from None
        for league in leagues:
            self.say(f"{league.slug} is open." if undo else f"{league.slug} is archived.")
