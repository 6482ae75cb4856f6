from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from arena.translation.catalogs import (
    app_folders,
    catalog_path,
    read_catalog,
    site_translations,
    write_catalog,
)
from arena.translation.catalogs.compiling import compile_catalogs
from arena.translation.catalogs.extraction import marked_texts
from arena.translation.catalogs.proofreading import catalog_faults
from arena.translation.catalogs.unmarked import unmarked_texts


class Command(BaseCommand):
    help = "Updates apps' Serbian catalogs from their source, compiles them, and lists what is left to do."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("apps", nargs="*", metavar="APP", help="all of them, if none is named")

    def handle(self, *args: Any, **options: Any) -> None:
        folders, count = app_folders(), 0
        named = options["apps"]
        if unknown := set(named) - set(folders):
            raise CommandError(f"There is no app {min(unknown)}. Choose from {', '.join(folders)}.")
        elsewhere = site_translations()
        for app in named or folders:
            folder = folders[app]
            known = elsewhere | {text: forms for text, forms in read_catalog(folder).items() if any(forms)}
            texts = marked_texts(folder)
            if texts or catalog_path(folder).exists():
                write_catalog(folder, [(text, known.get(text, text.blank)) for text in texts])
            for fault in (*catalog_faults(folder), *unmarked_texts(folder)):
                self.stdout.write(f"{app}: {fault}")
                count += 1
        compile_catalogs()
        if count:
            raise CommandError(f"Left to do: {count}. The catalogs are in each app's locale/sr.po.")
