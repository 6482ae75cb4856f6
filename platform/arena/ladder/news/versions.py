"""News that a new version brings: its rating is firm, and it has overtaken others."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta

from arena.ladder import phrases
from arena.ladder.models import FirmRecord, Rating
from arena.ladder.news.board import Row, rows_of
from arena.translation.phrases import Phrase

NEW_FOR = timedelta(days=7)
"""A version can overtake others for this long after it is firm, as its interval narrows."""

MAX_PASSED = 20
"""A version's rise is told to no more bots' owners than this: those nearest below it."""

_VERSIONS_AT_A_TIME, _ROWS_SEARCHED = 100, 200
"""These keep the transaction short in a large league. The next search takes up other firm versions."""

PAUSE_AFTER_A_RIVAL, PAUSE_AFTER_A_NEWCOMER = timedelta(days=1), timedelta(days=7)
"""Before a bot is told again that it is overtaken: by a rival that has improved, and by a new bot."""


def note_firm_versions(
    league_id: int, firm: Sequence[Row], records: dict[int, FirmRecord], now: datetime
) -> dict[Row, Phrase]:
    """Stores which versions are newly firm, and returns what to tell their owners."""
    # Going back to an older version is no news, and its id is lower.
    new = [row for row in firm if row.bot not in records or row.version > records[row.bot].version_id]
    del new[_VERSIONS_AT_A_TIME:]
    for row in new:
        record = records.get(row.bot) or FirmRecord(bot_id=row.bot, league_id=league_id, first_firm_at=now)
        record.earlier_id, record.version_id = record.version_id, row.version
        record.firm_at, record.told_at, record.passed = now, now, []
        records[row.bot] = record
    changed = [records[row.bot] for row in new]
    fields = ["earlier", "version", "firm_at", "told_at", "passed"]
    FirmRecord.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["bot"], update_fields=fields
    )
    earlier = _earlier_rows(changed)
    return {row: _firm_text(row, earlier.get(row.bot)) for row in new}


def _earlier_rows(records: Sequence[FirmRecord]) -> dict[int, Row]:
    versions = [each.earlier_id for each in records if each.earlier_id]
    return {row.bot: row for row in rows_of(Rating.objects.filter(version__in=versions))}


def _firm_text(row: Row, earlier: Row | None) -> Phrase:
    if earlier is None:
        verdict = phrases.FIRST_FIRM_VERSION()
    elif row.is_clearly_above(earlier) or earlier.is_clearly_above(row):
        phrase = phrases.BETTER if row.elo > earlier.elo else phrases.WORSE
        verdict = phrase(number=earlier.number, gap=abs(round(row.elo - earlier.elo)))
    else:
        verdict = phrases.NO_CLEAR_CHANGE(number=earlier.number, elo=round(earlier.elo))
    return phrases.RATING_FIRM(
        number=row.number, elo=round(row.elo), margin=round(row.margin), verdict=verdict
    )


def note_overtakings(
    firm: Sequence[Row], records: Mapping[int, FirmRecord], now: datetime
) -> Iterator[tuple[Row, Row]]:
    """Stores whom the new versions have clearly passed. Yields each bot to tell, with its rival."""
    authors = [row for row in firm if row.is_an_authors and row.bot in records]
    rising = [(at, row) for at, row in enumerate(authors) if _is_rising(row, records[row.bot], now)]
    newest = sorted(rising, key=lambda each: records[each[1].bot].firm_at, reverse=True)
    rivals = dict(newest[:_VERSIONS_AT_A_TIME])
    earlier = _earlier_rows([records[row.bot] for row in rivals.values()])
    for at, rival in rivals.items():
        record, before = records[rival.bot], earlier.get(rival.bot)
        passed = _newly_passed(rival, before, authors, at, records)
        if not passed:
            continue
        record.passed += [row.bot for row in passed]
        record.save(update_fields=["passed"])
        pause = PAUSE_AFTER_A_RIVAL if before else PAUSE_AFTER_A_NEWCOMER
        for row in passed:
            own = records[row.bot]
            if row.owner != rival.owner and (own.overtaken_at is None or now - own.overtaken_at >= pause):
                own.overtaken_at = own.told_at = now
                own.save(update_fields=["overtaken_at", "told_at"])
                yield row, rival


def _is_rising(row: Row, record: FirmRecord, now: datetime) -> bool:
    return (
        record.version_id == row.version
        and now - record.firm_at < NEW_FOR
        and len(record.passed) < MAX_PASSED
    )


def _newly_passed(
    rival: Row, before: Row | None, ranked: Sequence[Row], at: int, records: Mapping[int, FirmRecord]
) -> list[Row]:
    """Finds the bots below a rival that were firm when its version came, and above the version before."""
    known = records[rival.bot].passed
    found = [
        row
        for row in ranked[at + 1 : at + 1 + _ROWS_SEARCHED]
        if rival.is_clearly_above(row)
        and records[row.bot].first_firm_at < rival.uploaded_at
        and (before is None or before.elo < row.elo)
        and row.bot not in known
    ]
    return found[: MAX_PASSED - len(known)]
