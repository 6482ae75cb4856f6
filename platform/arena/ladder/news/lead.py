"""Decides when a league has a new leader."""

import enum
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from arena.ladder.models import FirmRecord, Lead
from arena.ladder.news.board import Row

HOLDING_TIME = timedelta(days=1)
"""A bot that ranks first, but not clearly or without a cause, must stay there this long."""

QUIET_TIME = timedelta(days=7)
"""Such a lead is announced no sooner than this after the last, and told no sooner after other news."""


class Change(enum.Enum):
    CAUSED = enum.auto()
    """By a new version, or because the leader has left."""
    EMERGED = enum.auto()
    """From more games between the same versions."""


def follow_lead(
    lead: Lead, board: Sequence[Row], records: Mapping[int, FirmRecord], now: datetime
) -> Change | None:
    """Brings the lead up to date without saving it, and says how it has changed hands, if it has."""
    first = board[0]
    holder = next((row for row in board if lead.version and row.bot == lead.version.bot_id), None)
    if first.is_provisional or first == holder:
        lead.challenger_id = lead.challenged_at = None
        if first == holder:
            lead.version_id = first.version
        return None
    if lead.challenger_id != first.bot:
        lead.challenger_id, lead.challenged_at = first.bot, now
    if change := _change(lead, board, holder, records, now):
        lead.version_id, lead.since, lead.is_told = first.version, now, False
        lead.challenger_id = lead.challenged_at = None
    return change


def _change(
    lead: Lead, board: Sequence[Row], holder: Row | None, records: Mapping[int, FirmRecord], now: datetime
) -> Change | None:
    first, has_held = board[0], now - (lead.challenged_at or now) >= HOLDING_TIME
    if holder is None:
        # Provisional bots rank last however strong they are, and one of them may be about to lead.
        if not has_held and any(row.is_provisional and row.elo > first.elo for row in board):
            return None
        return Change.CAUSED if lead.since else Change.EMERGED
    is_new = holder.bot in records and first.uploaded_at > records[holder.bot].first_firm_at
    is_new = is_new and first.uploaded_at > (lead.since or now) - QUIET_TIME
    if (is_new or holder.version != lead.version_id) and first.is_clearly_above(holder):
        return Change.CAUSED
    return Change.EMERGED if has_held and now - (lead.since or now) >= QUIET_TIME else None
