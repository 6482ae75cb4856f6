"""What must hold after the drill. It runs inside the site, through benchmarks/inside.py."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from arena.bots.models import Version
from arena.bots.store import load_program
from arena.ladder.models import Rating
from arena.ladder.starting_points import starting_points
from arena.leagues.models import League
from arena.matches.files import record_for
from arena.matches.models import HeadToHead, Match, Participant
from arena.storage.reading import DamagedFile
from tablic.ratings import DealTotals, fit_deals
from tablic.ratings.evidence import PairEvidence, evidence_of
from tablic.records.read import checked_record
from tablic.records.replay import Replay


def audit(uploads_file: str) -> dict[str, Any]:
    with open(uploads_file) as file:
        uploads = json.load(file)
    matches = list(Match.objects.filter(status=Match.Status.FINISHED).prefetch_related("participants"))
    records, unreadable = {}, []
    for match in matches:
        try:
            records[match] = record_for(match, None)
            Replay(checked_record(records[match])).verify()
        except (DamagedFile, ValueError) as error:
            unreadable.append(f"{match}: {error}")
    return {
        "matches": Counter(match.kind for match in matches),
        "wrong": {
            "every accepted upload exists": list(_lost_uploads(uploads)),
            "every match has exactly one result": list(_miscounted(records)),
            "every record verifies": unreadable,
            "ratings equal a fresh fit": list(_misrated(records)),
            "no bot was blamed": [
                *Participant.objects.filter(faults__gt=0).values_list("first_fault", flat=True),
                *Version.objects.filter(status=Version.Status.REJECTED).values_list("error", flat=True),
            ],
        },
    }


def _lost_uploads(uploads: list[tuple[int, str]]) -> Iterator[str]:
    ready = Version.objects.filter(bot__owner__isnull=False, status=Version.Status.READY)
    stored = {(each.bot_id, *load_program(each.source).files.values()) for each in ready}
    for bot, source in uploads:
        if (bot, source.encode()) not in stored:
            yield f"bot {bot} has no ready version that starts with {source[:20]!r}"


def _miscounted(records: dict[Match, Any]) -> Iterator[str]:
    for match in Match.objects.exclude(status=Match.Status.FINISHED):
        yield f"{match} is {match.status}: {match.last_failure}"
    for match, record in records.items():
        winners = Counter(
            game["seats"][game["winner"]] for game in record["games"] if game["winner"] is not None
        )
        if record["seed"] != match.seed or any(
            winners[each.position] != each.wins for each in match.participants.all()
        ):
            yield f"{match} differs from its record"
    games = Counter[tuple[int, int]]()
    for match, record in records.items():
        if match.rated:
            games[_pair(match)] += len(record["games"])
    counted = {(each.first_id, each.second_id): each.games for each in HeadToHead.objects.filter(batch=None)}
    for pair in games.keys() | counted.keys():
        if games[pair] != counted.get(pair):
            yield f"versions {pair} played {games[pair]} games, and {counted.get(pair)} are counted"


def _misrated(records: dict[Match, Any]) -> Iterator[str]:
    """The fresh fit starts from the records, and uses none of the site's totals."""
    for league in League.objects.all():
        totals: dict[tuple[int, int], PairEvidence] = {}
        for match, record in records.items():
            if match.rated and match.league_id == league.pk:
                first, second = match.participants.all()
                found = evidence_of(record)[0, 1]
                found = found if first.version_id < second.version_id else found.reversed()
                totals[_pair(match)] = totals.get(_pair(match), PairEvidence()).plus(found)
        anchor = league.bots.get(owner=None, name="greedy").active_version_id
        links = starting_points(league, {version for pair in totals for version in pair})
        fresh = fit_deals([DealTotals.of(*pair, sums) for pair, sums in totals.items()], anchor, links=links)
        stored = {
            each.version_id: (each.elo, each.low, each.high) for each in Rating.objects.filter(league=league)
        }
        for version in fresh.keys() | stored.keys():
            ours, theirs = stored.get(version, [math.nan]), fresh.get(version, [math.nan])
            if not all(abs(a - b) < 0.01 for a, b in zip(ours, theirs, strict=False)):
                yield f"version {version} is rated {ours}, and a fresh fit gives {theirs}"


def _pair(match: Match) -> tuple[int, int]:
    first, second = sorted(each.version_id for each in match.participants.all())
    return first, second
