"""How two bots have done against each other."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.db.models import Q

from arena.bots.models import Bot
from arena.matches.files import games_without_rounds
from arena.matches.models import HeadToHead, Match
from arena.web.refusal import Unavailable

MAX_GAMES_READ = 240


class Record(NamedTuple):
    """The rated games between one version of each bot."""

    numbers: tuple[int, int]
    wins: float
    losses: float

    @property
    def games(self) -> int:
        return round(self.wins + self.losses)

    @property
    def percent(self) -> float:
        return 100 * self.wins / (self.games or 1)


class CloseGame(NamedTuple):
    match: Match
    number: int
    scores: tuple[int, int]


def records(bot: Bot, other: Bot) -> list[Record]:
    """Returns the record of each pair of their versions, from the first bot's side, latest first."""
    between = Q(first__bot=bot, second__bot=other) | Q(first__bot=other, second__bot=bot)
    found = []
    for pair in HeadToHead.objects.filter(between).exclude(batch__gt=0).select_related("first", "second"):
        own, theirs = (pair.first, pair.second) if pair.first.bot_id == bot.pk else (pair.second, pair.first)
        found.append(Record((own.number, theirs.number), pair.wins_of(own.pk), pair.wins_of(theirs.pk)))
    return sorted(found, reverse=True)


def closest_games(bot: Bot, other: Bot, matches: Sequence[Match], count: int) -> list[CloseGame]:
    """Returns the closest of the latest games without a fault. At equal margins, higher scores come first."""
    games = list(_games(bot, other, matches))
    return sorted(games, key=lambda game: (abs(game.scores[0] - game.scores[1]), -sum(game.scores)))[:count]


def _games(bot: Bot, other: Bot, matches: Sequence[Match]) -> Iterator[CloseGame]:
    room = MAX_GAMES_READ
    for match in (each for each in matches if each.is_finished):
        positions = {each.bot_id: each.position for each in match.participants.all()}
        with contextlib.suppress(Unavailable):  # an old record may be gone
            for number, game in enumerate(games_without_rounds(match), 1):
                own, theirs = (
                    game["scores"][game["seats"].index(positions[each.pk])] for each in (bot, other)
                )
                if not game["fault"]:
                    yield CloseGame(match, number, (own, theirs))
                if not (room := room - 1):
                    return
