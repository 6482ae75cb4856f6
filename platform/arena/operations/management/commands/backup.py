import os
import stat
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from arena.operations.backups.writing import new_backup_path, save_backup, write_backup
from arena.operations.command import ArenaCommand
from arena.operations.preflight import is_migrated


class Command(ArenaCommand):
    help = "Copies the database and the file store into one file. The site may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file",
            nargs="?",
            help="a new file, a folder, or - for standard output; default: in the data folder",
        )

    def handle(self, *args: Any, file: str | None, **options: Any) -> None:
        if file == "-" and sys.stdout.isatty():
            raise CommandError("A backup is not for the terminal. Send it to a file: arena backup - > FILE")
        path = Path(file) if file else new_backup_path("arena")
        if file != "-" and path.is_dir():
            path /= new_backup_path("arena").name
        if file != "-" and path.exists():
            raise CommandError(f"{path} exists. Name a new file.")
        try:
            if file == "-":
                _make_output_private()
                write_backup(sys.stdout.buffer)
            else:
                contents = save_backup(path)
                self.say(f"Saved {contents.rows:,} rows and {contents.files:,} files in:\n{path}")
        except OSError as error:
            raise CommandError(f"Can't back up to {path}: {error.strerror}.") from None
        if is_migrated():
            self.name_damaged_files()


def _make_output_private() -> None:
    """Makes standard output private if it is a file, since a shell's `>` creates it readable by everyone."""
    found = os.fstat(sys.stdout.fileno())
    if stat.S_ISREG(found.st_mode) and found.st_uid == os.geteuid():
        os.fchmod(sys.stdout.fileno(), 0o600)
