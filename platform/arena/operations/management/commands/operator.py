from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from arena.accounts.models import User
from arena.operations.command import ArenaCommand
from arena.operations.setup import set_up_site


class Command(ArenaCommand):
    help = "Lets an account use /admin/, to find people, suspend them and make password-reset links."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--revoke", action="store_true", help="remove the account's access to /admin/")

    def handle(self, *args: Any, name: str, revoke: bool, **options: Any) -> None:
        set_up_site()
        try:
            user = User.objects.get_by_natural_key(name)
        except User.DoesNotExist:
            raise CommandError(f"There is no account {name!r}. Make one with: arena adduser NAME") from None
        user.is_staff = not revoke
        user.save(update_fields=["is_staff"])
        self.say(f"{user} is no longer an operator." if revoke else f"{user} can now use /admin/.")
