"""A worker makes an analysis in turns of a few seconds, so that it holds no slot for long."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from django.utils import timezone

from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.matches.files import games_of, record_head, record_of_game
from arena.matches.models import Match, Participant
from arena.replays.analyses.selectors import places_played
from arena.replays.models import Analysis
from arena.storage.reading import DamagedFile
from tablic.breakdown import Account, accounts_of_game, deficit, mistakes_of
from tablic.records.read import checked_record
from tablic.records.replay import Replay

MAX_MATCHES = 200
MAX_ROUNDS = 2000
GAMES_REVIEWED = 8
MAX_MISTAKES = 10


def take_turn(analysis: Analysis, host: Host) -> None:
    if analysis.games is None:
        _add_up(analysis)
    else:
        _review(analysis, *analysis.worst_games[analysis.reviewed])
        analysis.reviewed += 1
    row = Analysis.objects.filter(pk=analysis.pk)
    found = ("games", "accounts", "worst_games", "reviewed", "mistakes")
    with finishing(analysis):
        row.update(**{name: getattr(analysis, name) for name in found})
        if analysis.reviewed < len(analysis.worst_games):
            row.update(status=Analysis.Status.QUEUED, ended_at=None, failures=0, not_before=timezone.now())


def _add_up(analysis: Analysis) -> None:
    accounts: defaultdict[int, Account] = defaultdict(Account)
    games, rounds = [], 0
    places = places_played(analysis.version).prefetch_related("match__participants")
    for place in places[:MAX_MATCHES]:
        lineup = list(place.match.participants.all())
        if sum(each.version_id == place.version_id for each in lineup) > 1:
            continue  # against itself
        for first, replay in _deals(place):
            for index, game in enumerate(replay.record["games"]):
                for other, account in accounts_of_game(replay, index, place.position).items():
                    accounts[lineup[other].bot_id].add(account)
                games.append((deficit(game, place.position), place.match_id, first + index, place.position))
                rounds += len(game["rounds"])
            if rounds >= MAX_ROUNDS:
                break
        if rounds >= MAX_ROUNDS:
            break
    analysis.games = len(games)
    analysis.accounts = {bot: account.to_json() for bot, account in accounts.items()}
    analysis.worst_games = [game[1:] for game in sorted(games, reverse=True)[:GAMES_REVIEWED]]


def _deals(place: Participant) -> Iterator[tuple[int, Replay]]:
    """Yields each deal whole, so that its luck cancels out, with the index of its first game."""
    with contextlib.suppress(DamagedFile):
        replay, first = Replay(record_head(place.match)), 0
        for _, games in groupby(games_of(place.match, None), itemgetter("deal")):
            replay.record["games"] = list(games)
            yield first, replay
            first += len(replay.record["games"])


def _review(analysis: Analysis, match_id: int, game: int, position: int) -> None:
    """Reviews one game. It skips a record that has been removed or damaged since the first turn."""
    match = Match.objects.exclude(record_path="").filter(pk=match_id).first()
    if match is None:
        return
    with contextlib.suppress(DamagedFile):
        replay = Replay(checked_record(record_of_game(match, game, None)))
        found: list[Any] = [
            {"match": match_id, "game": game, **each} for each in mistakes_of(replay, 0, position, most=3)
        ]
        analysis.mistakes = sorted(analysis.mistakes + found, key=lambda each: -each["lost"])[:MAX_MISTAKES]
