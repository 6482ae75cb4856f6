"""Copies a league for next year. Each app copies what it has in the league."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, TypeVar

from django.db import models, transaction

from arena.accounts.models import User
from arena.leagues import phrases
from arena.leagues.access import require_site_organiser
from arena.leagues.log import log_act
from arena.leagues.models import League
from arena.leagues.services import create_league
from arena.web.hooks import Hook

Row = TypeVar("Row", bound=models.Model)
_NOT_COPIED = (
    "id",
    "slug",
    "name",
    "invitation",
    "assistant_invitation",
    "is_default",
    "is_rehearsal",
    "uploads_frozen",
    "refuses_copies",
    "archived_at",
    "deleted_at",
)


@dataclass(frozen=True)
class LeagueCopy:
    """The state of a league's copying, which is passed to each of `COPIERS`."""

    by: User
    old: League
    new: League
    shift: timedelta
    """Is added to every date."""
    counterparts: dict[Any, Any] = field(default_factory=dict)
    """Maps rows of the old league to their copies, for the higher apps whose rows refer to them."""
    left_out: list[str] = field(default_factory=list)
    """The names of what could not be copied."""


COPIERS: Hook[Callable[[LeagueCopy], None]] = Hook()
"""Copies an app's rows into the new league, or raises Refusal. The lowest app goes first."""


@transaction.atomic
def copy_league(by: User, old: League, name: str, shift: timedelta) -> tuple[League, list[str]]:
    """Copies a league's settings and events, with dates later by `shift` and `by` as its only member.

    Returns it with the names of what was left out.
    """
    require_site_organiser(by)
    return make_copy(by, old, shift, {"name": name})


@transaction.atomic
def make_copy(by: User, old: League, shift: timedelta, changes: dict[str, Any]) -> tuple[League, list[str]]:
    """Does what `copy_league` does, with these fields changed. The caller checks who may."""
    fields = {
        each.name: getattr(old, each.name)
        for each in League._meta.concrete_fields
        if each.name not in _NOT_COPIED
    }
    league = create_league(by, fields | changes)
    made = LeagueCopy(by, old, league, shift)
    for copy_rows in COPIERS:
        copy_rows(made)
    left_out = list(dict.fromkeys(made.left_out))
    log_act(league, by, phrases.LEAGUE_COPIED(name=old.name))
    if left_out:
        log_act(league, by, phrases.LEFT_OUT_OF_COPY(names=", ".join(left_out)))
    return league, left_out


def save_clone(row: Row, **changes: Any) -> Row:
    """Saves a new row that equals this one but for the changes."""
    clone = copy.copy(row)
    clone.pk, clone._state.adding = None, True
    for name, value in changes.items():
        setattr(clone, name, value)
    clone.save()
    return clone
