"""Deletes a deleted league's rows, a few at each tick, so that no transaction is long."""

from typing import Any

from django.db import transaction
from django.db.models import ProtectedError, Q, QuerySet
from django.utils import timezone

from arena.bots.models import StoredProgram, Version
from arena.jobs.steps import Moment
from arena.leagues.locking import lock_contents, lock_rows
from arena.leagues.models import League
from arena.matches.models import Match, Participant
from arena.storage.discarding import discard_files

_AT_A_TIME = 250


def deleted_leagues(now: Moment) -> QuerySet[League]:
    return League.objects.filter(deleted_at__isnull=False)


def clear_deleted_leagues() -> None:
    if (league := deleted_leagues(timezone.now()).first()) is None:
        return
    with transaction.atomic():
        row = League.objects.filter(pk=league.pk)
        lock_rows(row)  # a cascade goes from children to parents, against the lock order
        lock_contents(league)
        if not (_delete_some_matches(league) or _delete_some_versions(league)):
            _delete(row)


def _delete_some_matches(league: League) -> bool:
    matches = Match.objects.filter(pk__in=list(league.matches.values_list("pk", flat=True)[:_AT_A_TIME]))
    discard_files(matches.values_list("record_path", flat=True))
    discard_files(Participant.objects.filter(match__in=matches).values_list("log_path", flat=True))
    return _delete(matches)


def _delete_some_versions(league: League) -> bool:
    """Deletes some of the league's versions, and the programs that no other version uses.

    False if none were left.
    """
    league.bots.exclude(active_version=None).update(active_version=None)
    rows = list(Version.objects.filter(bot__league=league).values_list("pk", "source", "built")[:_AT_A_TIME])
    _delete(Version.objects.filter(pk__in=[row[0] for row in rows]))
    is_used = Q(pk__in=Version.objects.values("source")) | Q(
        pk__in=Version.objects.exclude(built=None).values("built")
    )
    unused = StoredProgram.objects.filter(
        pk__in={digest for row in rows for digest in row[1:] if digest}
    ).exclude(is_used)
    discard_files(program.path for program in unused)
    unused.delete()
    return bool(rows)


def _delete(rows: QuerySet[Any]) -> bool:
    """Deletes rows, and first the rows whose PROTECT keys refer to them. False if there were none."""
    while True:
        try:
            return bool(rows.delete()[0])
        except ProtectedError as error:
            model = type(next(iter(error.protected_objects)))
            _delete(
                model._base_manager.filter(
                    pk__in=[each.pk for each in error.protected_objects if type(each) is model][:5000]
                )
            )
