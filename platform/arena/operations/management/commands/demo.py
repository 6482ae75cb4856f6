import contextlib
import secrets
import time
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import transaction

from arena.accounts.models import User
from arena.accounts.services import add_user
from arena.celery import app
from arena.data_folder import locked
from arena.jobs.hosts import announce_host, answering_hosts, note_stop
from arena.jobs.life_cycle import requeue_interrupted
from arena.operations.command import ArenaCommand, temporary_folder
from arena.operations.preflight import require_broker
from arena.operations.setup import set_up_site
from arena.operations.supervisor import Part, Supervisor, WorkerPart
from arena.rehearsals.demo import existing_demo, is_played, make_demo
from arena.rehearsals.models import Rehearsal
from arena.web.refusal import Refusal

_LECTURER = "lecturer"
_MAX_WAIT_SECONDS = 600


class Command(ArenaCommand):
    help = "Adds a made-up class with a finished tournament, and prints its league's slug as the last line."

    def handle(self, *args: Any, **options: Any) -> None:
        set_up_site()
        if rehearsal := existing_demo():
            self.say("The site has its demo already. To start again, delete it on its Rehearsal page.")
        if rehearsal is None or not is_played(rehearsal):
            with _workers() as supervisor:
                rehearsal = rehearsal or self._make()
                self._wait_for(rehearsal, supervisor)
        league = rehearsal.league
        owner = league.memberships.get(is_owner=True).user
        self.say(f"Sign in as {owner}, and open {settings.SITE_URL}{rehearsal.get_absolute_url()}")
        self.say(league.slug)

    def _make(self) -> Rehearsal:
        """Makes the demo for the site's first organiser, or for a new account if there is none."""
        owner, password = User.objects.filter(is_organiser=True, is_active=True).order_by("pk").first(), ""
        try:
            with transaction.atomic():
                if owner is None:
                    is_taken = User.objects.filter(folded_name=_LECTURER).exists()
                    owner = add_user(f"{_LECTURER}-{secrets.token_hex(2)}" if is_taken else _LECTURER)
                    owner.set_password(password := secrets.token_urlsafe(9))
                    owner.save(update_fields=["password"])
                rehearsal = make_demo(owner)
        except Refusal as refusal:
            raise CommandError(refusal) from None
        if password:
            self.say(f"Made the account {owner}, with the password {password}")
        return rehearsal

    def _wait_for(self, rehearsal: Rehearsal, supervisor: Supervisor) -> None:
        self.say("Checking the class's bots, and playing their matches ...")
        until = time.monotonic() + _MAX_WAIT_SECONDS
        while not is_played(rehearsal):
            if supervisor.stopping or time.monotonic() > until:
                raise CommandError(
                    "The demo's matches are not all played. The site goes on with them when it runs."
                )
            supervisor.watch(0.5)


@contextlib.contextmanager
def _workers() -> Iterator[Supervisor]:
    """Runs a worker and the scheduler for the length of the block, unless the site is running its own."""
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(locked(settings.DATA_FOLDER / "up.lock", wait=False))
            is_running = answering_hosts().exists()
        except BlockingIOError:
            is_running = True
        if not is_running:
            require_broker()
            machine = announce_host(settings.SLOTS, unsafe=settings.UNSAFE_NO_SANDBOX)
            stack.callback(note_stop, machine.name)
            stack.callback(requeue_interrupted, machine.name)
            stack.enter_context(temporary_folder())
        supervisor = stack.enter_context(Supervisor())
        if not is_running:
            app.loader.import_default_modules()
            supervisor.parts += [WorkerPart(settings.SLOTS), Part("scheduler")]
        yield supervisor
