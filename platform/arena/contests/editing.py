"""Changing a contest's page."""

import hashlib
from collections.abc import Mapping
from typing import Any

from django.db import transaction

from arena.accounts.models import User
from arena.contests.models import LONGEST_TEXT, Page
from arena.leagues.access import require_open
from arena.leagues.staff_log import log_act
from arena.translation.phrases import phrase
from arena.web.text import tidy_text


def lock_page(page: Page) -> Page:
    """Stores the page if it is still blank, and locks it. It comes first in every change."""
    require_open(page.league)
    rows = Page.objects.select_for_update(no_key=True)
    locked = rows.get_or_create(league=page.league, tournament=page.tournament)[0]
    locked.league, locked.tournament = page.league, page.tournament
    return locked


@transaction.atomic
def change_page(by: User, page: Page, given: Mapping[str, Any]) -> Page:
    """Sets any of `text`, `terms`, `needs_approval` and `logo`, which is a PNG or empty."""
    page, fields = lock_page(page), dict(given)
    for name in fields.keys() & {"text", "terms"}:
        fields[name] = tidy_text(fields[name], LONGEST_TEXT, name)
    if "logo" in fields:
        fields["logo_hash"] = hashlib.sha256(fields["logo"]).hexdigest()[:16] if fields["logo"] else ""
    if changed := [name for name, value in fields.items() if value != getattr(page, name)]:
        for name in changed:
            setattr(page, name, fields[name])
        page.save(update_fields=changed)
        log_act(page.league, by, phrase("Changed the page of %(name)s.", name=page.name))
    return page
