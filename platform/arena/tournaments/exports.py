"""The standings as a spreadsheet, and the archive that `tablic verify` checks."""

import io
import json
import zipfile
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.http import HttpResponse, StreamingHttpResponse

from arena.accounts.models import User
from arena.matches.files import record_for
from arena.matches.models import Match
from arena.matches.selectors import with_bots
from arena.tournaments.models import Fixture
from arena.tournaments.selectors.results import Results
from arena.web.refusal import Unavailable
from arena.web.sheets import sheet
from tablic.tournament.archive import FORMAT, standing_json
from tablic.tournament.archive_file import MANIFEST
from tablic.tournament.fixture import UNPLAYED

_AT_A_TIME = 200


def standings_sheet(results: Results) -> HttpResponse:
    heading = ["rank", "name", "owner", "version", "seed", "state", "points", "won", "drawn", "lost"]
    has_prizes = bool(results.categories) or any(row.entry.is_guest for row in results.rows)
    rows = [
        [
            *(standing.rank, entry.name, entry.owner_name, entry.version and entry.version.number),
            *(entry.seeding_rank, entry.state, standing.points, standing.won, standing.drawn, standing.lost),
            *standing.tie_breaks.values(),
            *([place, "yes" if entry.is_guest else "no"] if has_prizes else []),
            *([" | ".join(entry.current_categories), " | ".join(best_in)] if has_prizes else []),
        ]
        for entry, standing, place, best_in in results.shown_rows(results.ranking.standings)
    ]
    heading += results.plan.system.tie_breaks
    heading += ["place", "guest", "categories", "best_in"] if has_prizes else []
    name = f"tournament-{results.tournament.pk}.csv"
    return sheet(name, [heading, *rows])


def archive(results: Results, user: User | None) -> StreamingHttpResponse:
    disposition = f'attachment; filename="tournament-{results.tournament.pk}.zip"'
    return StreamingHttpResponse(
        _zipped(results, user), content_type="application/zip", headers={"Content-Disposition": disposition}
    )


class _Pipe(io.RawIOBase):
    """A write buffer that is emptied as the zip is streamed, since an archive can have 260,000 records."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, chunk: Any) -> int:
        self._chunks.append(bytes(chunk))
        return len(self._chunks[-1])

    def drain(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


def _zipped(results: Results, user: User | None) -> Iterator[bytes]:
    pipe, fixtures = _Pipe(), results.tournament.fixtures.select_related("match")
    entrants = dict(fixtures.exclude(reason__in=UNPLAYED).values_list("match", "entrants"))
    played, missing = list(entrants), []
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as packed:
        listed = [_fixture_json(each) for each in fixtures.iterator()]
        packed.writestr(MANIFEST, json.dumps(_manifest(results, listed), ensure_ascii=False, indent=1))
        for start in range(0, len(played), _AT_A_TIME):
            for match in with_bots(Match.objects.filter(pk__in=played[start : start + _AT_A_TIME])):
                try:
                    record = record_for(match, user)
                except Unavailable as cause:
                    missing.append(f"{_file_of(match)}: {cause}\n")
                    continue
                # A bot may have been renamed between the start and this match.
                record["bots"] = [results.entries[each].name for each in entrants[match.pk]]
                packed.writestr(_file_of(match), json.dumps(record, separators=(",", ":")))
                yield pipe.drain()
        if missing:
            packed.writestr("MISSING.txt", "".join(missing))
    yield pipe.drain()


def _manifest(results: Results, fixtures: list[dict[str, Any]]) -> dict[str, Any]:
    tournament, league = results.tournament, results.tournament.league
    return {
        "format": FORMAT,
        "name": tournament.name,
        "plan": asdict(results.plan),
        "rules": league.rules.to_json(),
        "players": league.players,
        "teams": league.teams,
        "target": tournament.target,
        "deals": tournament.deals,
        "entrants": [
            {
                "name": entry.name,
                "owner": entry.owner_name,
                "version": entry.version and entry.version.number,
                "left_after": entry.left_after,
                "disqualified_after": entry.disqualified_after,
                "guest": entry.is_guest,
                "categories": entry.current_categories,
            }
            for _, entry in sorted(results.entries.items())
        ],
        "standings": [standing_json(row.standing) for row in results.rows],
        "prizes": [
            {"category": each.name, "entrants": [row.standing.entrant for row in each.best]}
            for each in results.categories
        ],
        "fixtures": fixtures,
    }


def _fixture_json(fixture: Fixture) -> dict[str, Any]:
    fields = {
        name: getattr(fixture, name) for name in ("part", "round", "number", "entrants", "places", "reason")
    }
    if not (match := fixture.match) or fixture.reason in UNPLAYED:
        return fields
    return fields | {"match": {"file": _file_of(match), "seed": match.seed, "seed_hash": match.seed_hash}}


def _file_of(match: Match) -> str:
    return f"matches/{match.pk}.json"
