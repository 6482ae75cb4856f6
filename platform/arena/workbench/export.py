"""A league's public games as JSON Lines."""

import contextlib
import json
from collections.abc import Iterator

from django.db.models import QuerySet

from arena.leagues.models import League
from arena.matches.files import record_for
from arena.matches.models import Match
from arena.matches.selectors import league_matches_for

MOST_MATCHES = 200


def public_matches(league: League) -> QuerySet[Match]:
    """Those that anyone who can see the league can see, whoever asks."""
    return league_matches_for(None, league).filter(status=Match.Status.FINISHED).exclude(record_path="")


def game_lines(matches: list[Match]) -> Iterator[bytes]:
    """Each is a record's head with one game's fields, and where that game is from."""
    for match in matches:
        with contextlib.suppress(FileNotFoundError):  # its record was pruned a moment ago
            record, participants = record_for(match, None), match.participants.all()
            games = record.pop("games")
            origin = {
                "match": match.pk,
                "kind": match.kind,
                "bot_ids": [each.bot_id for each in participants],
                "versions": [each.version.number for each in participants],
            }
            for number, game in enumerate(games, 1):
                game.pop("usage", None)
                line = record | origin | {"game": number} | game
                yield json.dumps(line, separators=(",", ":")).encode() + b"\n"
