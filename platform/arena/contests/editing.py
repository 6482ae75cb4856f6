"""Changing a contest's page."""

import hashlib
from collections.abc import Mapping
from typing import Any

from django.db import transaction

from arena.accounts.models import User
from arena.contests import phrases
from arena.contests.models import MAX_TEXT_LENGTH, Page, SeriesPage
from arena.leagues.locking import lock_open_league
from arena.leagues.log import log_act
from arena.tournaments.models import Series
from arena.tournaments.selectors.series import open_dates
from arena.tournaments.services.locking import lock, note_change
from arena.web.markup import tidy_markdown


def lock_page(page: Page) -> Page:
    """Locks its league and any tournament, and reads the page, which it stores if it is still blank."""
    league = lock_open_league(page.league_id)
    tournament = lock(page.tournament_id) if page.tournament_id else None
    locked = Page.objects.get_or_create(league=league, tournament=tournament)[0]
    locked.league, locked.tournament = league, tournament
    return locked


@transaction.atomic
def change_page(by: User, page: Page, given: Mapping[str, Any]) -> Page:
    """Sets any of `text`, `terms`, `needs_approval` and `logo`, which is a PNG or empty.

    For a coming date of a series they hold for all its coming dates, unless `this_date_only` is given.
    """
    page, fields = lock_page(page), dict(given)
    this_date_only = fields.pop("this_date_only", False)
    for name in fields.keys() & {"text", "terms"}:
        fields[name] = tidy_markdown(fields[name], MAX_TEXT_LENGTH, name)
    if "logo" in fields:
        fields["logo_hash"] = hashlib.sha256(fields["logo"]).hexdigest()[:16] if fields["logo"] else ""
    has_changed = _set(page, fields)
    if series := page.followed_series:
        shared = SeriesPage.objects.get_or_create(series=series)[0]
        if not this_date_only and _set(shared, fields):
            has_changed = True
            _pass_on(series, page, fields)
        differing = {name for name in fields if fields[name] != getattr(shared, name)}
        page.own_fields = sorted((set(page.own_fields) - fields.keys()) | differing)
        page.save(update_fields=["own_fields"])
    if has_changed:
        log_act(page.league, by, phrases.PAGE_CHANGED(name=page.name))
    return page


def _set(page: Page | SeriesPage, fields: Mapping[str, Any]) -> bool:
    """Saves these fields, and says whether any has changed."""
    changed = [name for name, value in fields.items() if value != getattr(page, name)]
    for name in changed:
        setattr(page, name, fields[name])
    page.save(update_fields=changed)
    if changed and isinstance(page, Page) and page.tournament:
        note_change(page.tournament)
    return bool(changed)


def _pass_on(series: Series, edited: Page, fields: Mapping[str, Any]) -> None:
    for date in open_dates(series).exclude(pages=edited):
        page = Page.objects.get_or_create(league=edited.league, tournament=date)[0]
        _set(page, {name: value for name, value in fields.items() if name not in page.own_fields})
