"""The locks of games. They are taken in the order of their ids, and before those of seats and scores."""

from django.db import transaction
from django.db.models import QuerySet

from arena.leagues.locking import lock_rows
from arena.play.models import HumanGame


def lock_for_deleting(games: QuerySet[HumanGame]) -> None:
    """Locks these games, and those whose rematches they are, since a deletion clears that link."""
    ids = games.order_by().values("pk")
    earlier = HumanGame.objects.filter(rematch__in=ids).order_by().values("pk")
    lock_rows(HumanGame.objects.filter(pk__in=ids.union(earlier)))


@transaction.atomic
def delete_games(games: QuerySet[HumanGame]) -> None:
    """Deletes games under their locks. By itself, Django would begin with their seats and scores."""
    lock_for_deleting(games)
    games.delete()
