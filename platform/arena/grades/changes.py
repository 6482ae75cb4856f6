"""Tells the apps above that a league's gradebook has changed."""

import functools
from collections.abc import Callable

from django.db import transaction

from arena.web.hooks import Hook

GRADES_CHANGED: Hook[Callable[[int], None]] = Hook()
"""Each callback takes a league's id. It runs after the commit, without locks, so a crash can lose it."""


def note_grades_changed(league_id: int) -> None:
    for follow_up in GRADES_CHANGED:
        transaction.on_commit(functools.partial(follow_up, league_id))
