"""Brings a new or an older site's database up to date."""

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from arena.data_folder import locked
from arena.ladder.starting import start_ladder
from arena.leagues.models import League
from arena.leagues.services import add_default_leagues
from arena.operations.backups.writing import back_up_before_migrating
from arena.operations.new_database import create_tables
from arena.operations.preflight import require_the_sites_files


def set_up_site(*, back_up: bool = True) -> None:
    with locked(settings.DATA_FOLDER / "setup.lock"):  # `arena adduser` may run while `arena up` starts
        if not connection.introspection.table_names():
            create_tables()
        elif back_up:
            back_up_before_migrating()
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        call_command("createcachetable", verbosity=0)
        require_the_sites_files()  # before the house bots are stored again, which would hide the mistake
        fill_site()


def fill_site() -> None:
    add_default_leagues()
    for league in League.objects.filter(archived_at=None):
        start_ladder(league)
