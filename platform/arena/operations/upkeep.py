"""Clears away what has outlived its use. Results and tournament records never do."""

import logging
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.cache import cache, caches
from django.db import transaction
from django.utils import timezone

from arena.accounts.models import Attempts
from arena.bots.models import StoredProgram
from arena.editor.runs import forget_old_runs
from arena.jobs.models import Host
from arena.jobs.steps import run_isolated
from arena.matches.models import Match, Participant
from arena.play.services import clear_old_games
from arena.privacy.deletion import erase_deleted_sources
from arena.privacy.models import Export
from arena.privacy.services import forget_exports
from arena.storage import file_cache
from arena.storage.discarding import discard_files, remove_discarded_files
from arena.web.repeated_forms import forget_old_forms

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN = 600
_MOST_AT_ONCE = 20_000
_BATCH = 500
_FORGOTTEN_HOST = timedelta(days=30)


def clear_away() -> None:
    """Removes what has expired, unless some worker has done so lately."""
    if cache.get("upkeep") or not cache.add("upkeep", True, _SECONDS_BETWEEN):
        return
    run_isolated(
        _prune_old_records,
        erase_deleted_sources,
        _forget_old_exports,
        _remove_files,
        _delete_expired_rows,
        forget_old_forms,
        clear_old_games,
        forget_old_runs,
    )


def _prune_old_records() -> None:
    if settings.KEEP_DAYS:
        logger.info(
            "Old records are pruned", extra={"pruned_matches": prune_ladder_records(settings.KEEP_DAYS)}
        )


def _forget_old_exports() -> None:
    forget_exports(Export.objects.filter(ended_at__lt=timezone.now() - Export.KEPT))


def _remove_files() -> None:
    logger.info("Discarded files are removed", extra={"removed_files": remove_discarded_files(_MOST_AT_ONCE)})


def _delete_expired_rows() -> None:
    Attempts.objects.filter(until__lt=timezone.now()).delete()
    Session.objects.filter(expire_date__lt=timezone.now()).delete()
    Host.objects.filter(seen_at__lt=timezone.now() - _FORGOTTEN_HOST).delete()


def forget_erased_programs() -> None:
    """Removes them from this machine's cache, unless it has done so lately."""
    if caches["requests"].add("cache-tidied", True, _SECONDS_BETWEEN):
        file_cache.keep_only(lambda digests: StoredProgram.objects.only("pk").in_bulk(digests))


def prune_ladder_records(days: int) -> int:
    old = Match.objects.filter(kind=Match.Kind.LADDER, ended_at__lt=timezone.now() - timedelta(days=days))
    ids = list(old.exclude(record_path="").order_by().values_list("pk", flat=True)[:_MOST_AT_ONCE])
    for start in range(0, len(ids), _BATCH):
        _prune(ids[start : start + _BATCH])
    return len(ids)


@transaction.atomic
def _prune(ids: list[int]) -> None:
    matches, participants = Match.objects.filter(pk__in=ids), Participant.objects.filter(match__in=ids)
    discard_files(matches.values_list("record_path", flat=True))
    discard_files(participants.values_list("log_path", flat=True))
    matches.update(record_path="")
    participants.update(log_path="")
