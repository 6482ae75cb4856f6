"""Stores the standings when they change, so that no reader has to compute them."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from arena.tournaments.models import Standings, Tournament
from arena.tournaments.selectors.results import Results, standing_as_json
from arena.tournaments.services.locking import lock

_PAUSE_PER_FIXTURE = timedelta(milliseconds=0.5)
"""The pause between rankings is about ten times what ranking takes, so that workers mostly play."""


def rank_if_due(tournament: Tournament) -> None:
    """Computes the standings without the lock, and stores them unless newer ones have been stored."""
    if not _claim(tournament):
        return
    rankings = {
        peeking: Results(tournament, peeking=peeking, exact=True).ranking
        for peeking in {False, tournament.hidden}
    }
    with transaction.atomic():
        if lock(tournament.pk).ranked_revision >= tournament.revision:
            return
        Standings.objects.filter(tournament=tournament).delete()
        Standings.objects.bulk_create(
            Standings(
                tournament=tournament,
                has_hidden_results=peeking,
                rows=[standing_as_json(each) for each in ranking.standings],
                unplaced=sorted(ranking.unplaced),
            )
            for peeking, ranking in rankings.items()
        )
        Tournament.objects.filter(pk=tournament.pk).update(ranked_revision=tournament.revision)


def _claim(tournament: Tournament) -> bool:
    """Claims the next ranking of a large tournament.

    False if another process has it, or the pause is not over.
    """
    if not tournament.is_slow_to_rank:
        return True
    now, fixtures = timezone.now(), tournament.size * tournament.rounds_paired // 2
    if tournament.rank_after and now < tournament.rank_after:
        return False
    row = Tournament.objects.filter(pk=tournament.pk, rank_after=tournament.rank_after)
    return bool(row.update(rank_after=now + fixtures * _PAUSE_PER_FIXTURE))
