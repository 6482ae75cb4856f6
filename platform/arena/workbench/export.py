"""A league's public games as JSON Lines."""

import json
from collections.abc import Iterator

from django.db.models import QuerySet

from arena.leagues.models import League
from arena.matches.files import games_of, record_head
from arena.matches.models import Match
from arena.matches.selectors import league_matches_for
from arena.storage.reading import DamagedFile

MAX_MATCHES = 200


def public_matches(league: League) -> QuerySet[Match]:
    """Returns the finished matches that anyone with access to the league may see."""
    return league_matches_for(None, league).filter(status=Match.Status.FINISHED).exclude(record_path="")


def game_lines(matches: list[Match]) -> Iterator[bytes]:
    """Yields a line for each game: the record's head, where the game is from, and its fields.

    A match whose record is damaged gets a line with `match` and `error` instead.
    """
    for match in matches:
        participants = match.participants.all()
        origin = {
            "match": match.pk,
            "kind": match.kind,
            "known_cards": match.known_cards,
            "bot_ids": [each.bot_id for each in participants],
            "versions": [each.version.number for each in participants],
        }
        try:
            head = record_head(match)
            del head["games"]
            for number, game in enumerate(games_of(match, None), 1):
                game.pop("usage", None)
                yield _line(head | origin | {"game": number} | game)
        except DamagedFile as damage:
            yield _line({"match": match.pk, "error": str(damage)})


def _line(fields: dict[str, object]) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode() + b"\n"
