"""Removes the records and logs of old ladder matches. Their results stay."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from arena.matches.models import Match, Participant
from arena.storage.discarding import discard_files

logger = logging.getLogger(__name__)

_MAX_AT_A_TIME = 20_000
_MAX_IN_A_TRANSACTION = 500


def prune_old_records() -> None:
    if settings.KEEP_DAYS:
        pruned = prune_ladder_records(settings.KEEP_DAYS)
        logger.info("Old records are pruned", extra={"pruned_matches": pruned})


def prune_ladder_records(days: int) -> int:
    old = Match.objects.filter(kind=Match.Kind.LADDER, ended_at__lt=timezone.now() - timedelta(days=days))
    ids = list(old.exclude(record_path="").order_by().values_list("pk", flat=True)[:_MAX_AT_A_TIME])
    for start in range(0, len(ids), _MAX_IN_A_TRANSACTION):
        _prune(ids[start : start + _MAX_IN_A_TRANSACTION])
    return len(ids)


@transaction.atomic
def _prune(ids: list[int]) -> None:
    matches, participants = Match.objects.filter(pk__in=ids), Participant.objects.filter(match__in=ids)
    discard_files(matches.values_list("record_path", flat=True))
    discard_files(participants.values_list("log_path", flat=True))
    matches.update(record_path="")
    participants.update(log_path="")
