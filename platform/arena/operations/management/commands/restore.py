import contextlib
import shutil
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import DatabaseError, connection

from arena.accounts.models import User
from arena.jobs.hosts import answering_hosts
from arena.jobs.life_cycle import requeue_interrupted
from arena.jobs.models import Host
from arena.operations.backups import restoring
from arena.operations.backups.writing import back_up_database
from arena.operations.command import ArenaCommand, sole_use_of_data_folder
from arena.operations.setup import set_up_site


class Command(ArenaCommand):
    help = "Restores a backup into the configured database and file store. Stop the site first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a file that `arena backup` wrote, or - for standard input")
        parser.add_argument(
            "--replace", action="store_true", help="replace the database even if it has accounts"
        )

    def handle(self, *args: Any, file: str, replace: bool, **options: Any) -> None:
        with sole_use_of_data_folder(), contextlib.ExitStack() as stack:
            if file == "-":
                copy = stack.enter_context(tempfile.NamedTemporaryFile(dir=settings.DATA_FOLDER))
                shutil.copyfileobj(sys.stdin.buffer, copy)
                copy.flush()
                file = copy.name
            manifest = restoring.checked_manifest(Path(file))
            self._check_and_back_up(replace)
            try:
                restoring.restore_files(Path(file))
            except OSError as error:
                raise CommandError(f"Can't store the files: {error.strerror}. No row was changed.") from None
            restoring.restore_tables(Path(file), manifest)
            set_up_site(back_up=False)
            for host in Host.objects.all():
                requeue_interrupted(host.name)
            Host.objects.all().delete()
        self.say(f"Restored the site as it was at {manifest['taken_at'][:19].replace('T', ' ')} UTC.")

    def _check_and_back_up(self, replace: bool) -> None:
        present = connection.introspection.table_names()
        if Host._meta.db_table not in present:
            if set(present) - {"django_migrations"} and not replace:
                raise CommandError("This database holds other tables. To drop them all, add --replace.")
            return
        with contextlib.suppress(DatabaseError):  # an older database lacks the columns
            if host := answering_hosts().first():
                raise CommandError(f"The worker {host} ran within the last minute. Stop the site first.")
        if User._meta.db_table in present and User.objects.exists():
            if not replace:
                raise CommandError("This site has accounts. To put the backup in their place, add --replace.")
            self.say(f"The database as it was until now is in {back_up_database('before-restoring')}")
