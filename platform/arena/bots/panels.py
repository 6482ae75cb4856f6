"""What the bots' panels need of their pages."""

from typing import Any

from django.template import Context

from arena.accounts.authentication import viewer
from arena.bots.freezing import may_upload


def upload_button(page: Context) -> dict[str, Any] | None:
    league = page["league"]
    return None if league.archived_at else {"may_upload": may_upload(league, viewer(page["request"]))}


def if_may_upload(page: Context) -> dict[str, Any] | None:
    return {} if may_upload(page["league"], viewer(page["request"])) else None
