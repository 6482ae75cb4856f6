from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.core.management.base import CommandError
from django.core.validators import validate_email

from arena.operations.command import ArenaCommand


class Command(ArenaCommand):
    help = "Sends a test e-mail through ARENA_EMAIL_URL, or says why it can't."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("address", nargs="+")

    def handle(self, *args: Any, address: list[str], **options: Any) -> None:
        if not settings.SENDS_EMAIL:
            raise CommandError("This site sends no mail. Set ARENA_EMAIL_URL and ARENA_EMAIL_FROM.")
        for each in address:
            try:
                validate_email(each)
            except ValidationError:
                raise CommandError(f"{each!r} is not an e-mail address.") from None
        server = f"{settings.EMAIL_HOST} port {settings.EMAIL_PORT}"
        try:
            send_mail(
                f"{settings.SITE_NAME}: A test", f"Mail from {settings.SITE_URL} works.\n", None, address
            )
        except (OSError, ValueError) as error:
            raise CommandError(f"Can't send mail through {server}: {error}") from None
        self.say(f"The letter was accepted by {server}.")
