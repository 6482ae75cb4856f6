"""Removes discarded files from the store, and erased programs from this machine's cache."""

import logging

from django.core.cache import caches

from arena.bots.models import StoredProgram
from arena.storage import file_cache
from arena.storage.discarding import remove_discarded_files

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 600
_MAX_FILES_AT_A_TIME = 20_000


def remove_files() -> None:
    removed = remove_discarded_files(_MAX_FILES_AT_A_TIME)
    logger.info("Discarded files are removed", extra={"removed_files": removed})


def forget_erased_programs() -> None:
    """Removes erased programs from this machine's cache, unless that was done recently."""
    if caches["requests"].add("cache-tidied", True, PAUSE_SECONDS):
        file_cache.keep_only(lambda digests: StoredProgram.objects.only("pk").in_bulk(digests))
