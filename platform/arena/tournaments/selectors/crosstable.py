"""Builds the rows and cells for one page of a crosstable."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext

from arena.tournaments.figures import fraction
from arena.tournaments.models import Meeting, plain_fixture
from arena.tournaments.selectors.results import Results, StandingRow
from tablic.tournament.pairing import group_rounds
from tablic.tournament.standings import Standing, struck_out

_FIXTURE = [f"fixture__{name}" for name in ("part", "round", "number", "entrants", "places", "reason")]


class CellScore(NamedTuple):
    points: float
    opponent: int | None
    match_id: int | None


class CellLink(NamedTuple):
    """One match in a cell."""

    url: str
    title: str
    points: str
    line: str
    """The opponent's position in the standings. It is set only when the columns are rounds."""


class CrosstableCell(NamedTuple):
    result: str
    """`ahead`, `behind`, `self` on the diagonal, or empty."""
    links: list[CellLink]


def all_columns(results: Results) -> range:
    """Returns the column numbers: positions in the standings or, in a Swiss, rounds."""
    by_round = results.plan.system.pairs_by_results
    return range(1, (group_rounds(results.plan) if by_round else results.tournament.size) + 1)


def crosstable_rows(
    results: Results, ranked: Sequence[Standing], columns: Sequence[int]
) -> list[tuple[StandingRow, list[CrosstableCell]]]:
    """Gives each row with its cells."""
    standings, by_round = results.ranking.standings, results.plan.system.pairs_by_results
    lines = {each.entrant: line for line, each in enumerate(standings, 1)}
    keys = list(columns) if by_round else [standings[line - 1].entrant for line in columns]
    marks = _marks(results, [each.entrant for each in ranked], keys)
    opponents = {mark.opponent for found in marks.values() for mark in found if mark.opponent}
    entries = results.entries_of(opponents | {each.entrant for each in ranked})
    titles: dict[int | None, str] = {None: gettext("bye")}
    titles |= {each: f"{entries[each].name} · {entries[each].shown_owner}" for each in opponents}
    before, _, after = reverse("match", args=[1]).rpartition("1")  # quicker than a thousand reversals

    def link(mark: CellScore) -> CellLink:
        url = f"{before}{mark.match_id}{after}" if mark.match_id else ""
        line = str(lines.get(mark.opponent or 0, "–")) if by_round else ""
        return CellLink(url, titles[mark.opponent], fraction(mark.points), line)

    def cell(entrant: int, key: int) -> CrosstableCell:
        found, result = marks.get((entrant, key), []), ""
        if key == entrant and not by_round:
            result = "self"
        elif len(found) == 1 and found[0].points != 0.5:
            result = "ahead" if found[0].points else "behind"
        return CrosstableCell(result, [link(mark) for mark in found])

    return [(row, [cell(row.standing.entrant, key) for key in keys]) for row in results.rows_of(ranked)]


def _marks(results: Results, entrants: list[int], keys: list[int]) -> dict[tuple[int, int], list[CellScore]]:
    by_round = results.plan.system.pairs_by_results
    meetings = Meeting.objects.filter(
        results.horizon.condition("fixture__"),
        tournament=results.tournament,
        entrant__in=entrants,
        column__in=keys,
    )
    rows = meetings.values_list("fixture", "entrant", "column", "fixture__match", *_FIXTURE)
    marks, disqualified = defaultdict(list), results.disqualified
    for _, entrant, key, match_id, *fields in sorted(rows, key=lambda row: row[0]):
        fixture = plain_fixture(*fields)
        if disqualified:
            [fixture] = struck_out([fixture], disqualified)
        for own, opponent, points in fixture.meetings():
            if own == entrant and (by_round or opponent == key):
                marks[entrant, key].append(CellScore(points, opponent, match_id))
    return marks
