"""The lock under which a tournament changes, and how long computations stay outside it."""

import contextlib
from collections.abc import Iterator

from django.db import transaction
from django.db.models import F
from django.http import Http404

from arena.accounts.models import User
from arena.leagues.access import require_open, require_organiser
from arena.series.locking import lock_dates
from arena.tournaments.models import Tournament


def lock(tournament_id: int) -> Tournament:
    """Locks and reads a tournament's row, with its series. It comes first in whatever changes it."""
    if locked := lock_dates(Tournament.objects.select_related("league").filter(pk=tournament_id)):
        return locked[0]
    raise Http404


def lock_as_organiser(user: User, tournament: Tournament) -> Tournament:
    require_organiser(user, tournament.league)
    tournament = lock(tournament.pk)
    require_open(tournament.league)
    return tournament


def note_change(tournament: Tournament, *, logged: bool = False) -> None:
    """Raises the tournament's revision, so that its pages and standings update. The caller holds the lock.

    Pass `logged` for a logged action, such as a disqualification. The standings then update without the usual
    pause.
    """
    tournament.revision += 1
    changes: dict[str, object] = {"revision": F("revision") + 1}
    if logged:
        tournament.logged, tournament.rank_after = tournament.logged + 1, None
        changes |= {"logged": F("logged") + 1, "rank_after": None}
    Tournament.objects.filter(pk=tournament.pk).update(**changes)


class Outdated(Exception):
    """The tournament has changed since the snapshot."""


class Snapshot:
    """A tournament's state at one moment, for optimistic locking.

    A result computed without the lock is stored only if that state is unchanged.
    """

    def __init__(self, tournament: Tournament) -> None:
        self.tournament, self._state = tournament, _state_of(tournament)

    @contextlib.contextmanager
    def locked(self) -> Iterator[Tournament]:
        """Opens a transaction and locks the tournament.

        Raises Outdated if it has changed since the snapshot.
        """
        with transaction.atomic():
            current = lock(self.tournament.pk)
            if _state_of(current) != self._state:
                raise Outdated
            yield current


def _state_of(tournament: Tournament) -> list[object]:
    fields = ("status", "edits", "rounds_paired", "knockout_order", "hidden", "revealed")
    by_hand = ("hand_seed", "is_guest", "categories", "chosen_categories", "prizes")
    entries = tournament.entries.values_list("pk", "state", "pinned", "extended_to", "rank", *by_hand)
    return [*(getattr(tournament, name) for name in fields), *entries]
