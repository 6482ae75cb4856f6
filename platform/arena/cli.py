"""The `arena` command: Django's management commands, and ours."""

import os
import sys
from importlib.metadata import version

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

from arena.storage.outages import StoreUnavailable

_USAGE = """Usage: arena COMMAND [OPTIONS]

  up                      run the whole site on this machine
  demo                    add a made-up class, with a finished tournament
  adduser NAME            make an account, and print its API token
  operator NAME           let an account use /admin/
  changepassword NAME     set an account's password
  archive SLUG...         archive leagues, such as the default ones: basic classic
  doctor                  show which sandbox layers and languages work here
  backup [FILE]           copy the database and the files, while the site runs
  restore FILE            restore a backup into SQLite or PostgreSQL
  sendtestemail ADDRESS   send a test e-mail
  setup                   migrate, and add the default leagues and house bots
  web, worker, scheduler  run one part of the site

`arena COMMAND --help` lists a command's options, and `arena help` Django's own commands."""


def main() -> None:
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(_USAGE)
        return
    if sys.argv[1:] == ["--version"]:
        print(version("tablic-arena"))
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arena.settings")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads would spin on the bots' cores
    try:
        settings.SECRET_KEY  # noqa: B018 - loads the settings, whose errors Django would bury
        execute_from_command_line(["arena", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except StoreUnavailable as error:
        sys.exit(f"Can't use the file store: {error.strerror}.")
    except OperationalError as error:
        sys.exit(f"Can't use the database: {str(error).splitlines()[0]}")
