from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from arena.accounts.services import add_user, issue_token
from arena.operations.command import ArenaCommand
from arena.operations.setup import set_up_site
from arena.web.refusal import Refusal


class Command(ArenaCommand):
    help = "Makes an account, and prints its API token as the last line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--organiser", action="store_true", help="let it create leagues and organise the default ones"
        )

    def handle(self, *args: Any, name: str, organiser: bool, **options: Any) -> None:
        set_up_site()
        try:
            user = add_user(name, organiser=organiser)
        except Refusal as refusal:
            raise CommandError(refusal) from None
        self.say(f"Made {'the organiser ' * organiser}{user}. For the browser: arena changepassword {user}")
        self.say(f"The API token:\n{issue_token(user, 'arena adduser')[1]}")
