"""Changing a contest's page."""

import hashlib
from collections.abc import Mapping
from typing import Any

from django.db import transaction

from arena.accounts.models import User
from arena.contests import phrases
from arena.contests.kinds import Contest
from arena.contests.models import MAX_TEXT_LENGTH, Page, PageContent, page_key
from arena.contests.selectors import page_for
from arena.leagues.locking import lock_open_league
from arena.leagues.log import log_act
from arena.leagues.models import League
from arena.web.markup import tidy_markdown


def lock_page(page: Page) -> Page:
    """Locks the league and the contest, and returns the contest's page, creating it if needed."""
    league = lock_open_league(page.league_id)
    return _stored_page(page.contest.locked(league))


def _stored_page(contest: Contest) -> Page:
    return Page.objects.get_or_create(**page_key(contest))[0].attach(contest)


def copy_league_page(old: League, new: League) -> None:
    if (page := page_for(old)).pk:
        page.copy_to(new)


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
    if page.contest.shares_page:
        shared = page.contest.shared_page()
        if not this_date_only and _set(shared, fields):
            has_changed = True
            _pass_on(page.contest, fields)
        differing = {name for name in fields if fields[name] != getattr(shared, name)}
        page.own_fields = sorted((set(page.own_fields) - fields.keys()) | differing)
        page.save(update_fields=["own_fields"])
    if has_changed:
        log_act(page.league, by, phrases.PAGE_CHANGED(name=page.name))
    return page


def _set(page: PageContent, fields: Mapping[str, Any]) -> bool:
    """Saves these fields, and says whether any has changed."""
    changed = [name for name, value in fields.items() if value != getattr(page, name)]
    for name in changed:
        setattr(page, name, fields[name])
    page.save(update_fields=changed)
    if changed and isinstance(page, Page):
        page.contest.note_change()
    return bool(changed)


def _pass_on(edited: Contest, fields: Mapping[str, Any]) -> None:
    for page in map(_stored_page, edited.other_dates()):
        _set(page, {name: value for name, value in fields.items() if name not in page.own_fields})
