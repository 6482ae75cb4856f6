"""Rates the bots of match records by their names, as a site's ladder would."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from tablic.deck import DECK
from tablic.ratings.evidence import PairEvidence, evidence_of
from tablic.ratings.fitting import DealTotals, Link, Rating, fit_deals
from tablic.ratings.house import ANCHOR, house_leads
from tablic.records.read import BadRecord, checked_record
from tablic.records.replay import Replay
from tablic.rules import Rules
from tablic.seating import Seating


class RecordTotals:
    """Adds up records one at a time, so that they need not all be in memory."""

    def __init__(self) -> None:
        self.games: Counter[str] = Counter()
        self._terms: tuple[Rules, Seating, int] | None = None
        self._pairs: dict[tuple[str, str], PairEvidence] = {}

    def add(self, data: Mapping[str, Any]) -> None:
        """Adds a record, as parsed JSON. Raises BadRecord, which is a ValueError."""
        replay = Replay(record := checked_record(data))
        if record.get("single"):
            raise BadRecord("it is a single game, and ratings need a match, whose legs even out the cards")
        terms = replay.rules, replay.seating, record["target"]
        if terms != (self._terms or terms):
            raise BadRecord("it has other rules, seating or target than the records before it")
        _require_results(replay)
        self._terms, names = terms, record["bots"]
        if len(set(names)) > 1:
            self.games.update(dict.fromkeys(names, len(record["games"])))
        seats = {name: place for place, name in enumerate(names)}  # a bot in several seats counts once
        for (first, second), evidence in evidence_of(record).items():
            a, b = names[first], names[second]
            if (seats[a], seats[b]) == (first, second):
                pair, own = ((a, b), evidence) if a < b else ((b, a), evidence.reversed())
                self._pairs[pair] = self._pairs.get(pair, PairEvidence()).plus(own)

    def ratings(self, anchor: str | None = None) -> dict[str, Rating]:
        names = sorted({name for pair in self._pairs for name in pair})
        if not (names and self._terms):
            return {}
        if anchor is not None and anchor not in names:
            raise ValueError(f"the anchor {anchor!r} is in none of the results")
        number = {name: place for place, name in enumerate(names)}
        totals = [DealTotals.of(number[a], number[b], each) for (a, b), each in sorted(self._pairs.items())]
        leads = house_leads(*self._terms) if ANCHOR in names else {}
        links = [Link(number[name], number[ANCHOR], lead) for name, lead in leads.items() if name in number]
        fitted = fit_deals(
            totals, None if anchor is None else number[anchor], self._terms[1].sides, links=links
        )
        return {name: fitted[number[name]] for name in names}


def _require_results(replay: Replay) -> None:
    """Checks what the ratings read. Replaying every move is left to `tablic verify`."""
    legs, sides = replay.seating.legs(), replay.seating.sides
    for number, game in enumerate(replay.record["games"], 1):
        if tuple(game["seats"]) not in legs or not len(game["scores"]) == len(game["places"]) == sides:
            raise BadRecord(f"game {number}: its seats, scores or places don't fit the seating")
        if game["fault"] and game["fault"]["seat"] not in range(replay.seating.players):
            raise BadRecord(f"game {number}: its fault has no seat")
        if "usage" in game and not _is_usage(game["usage"]):
            raise BadRecord(f"game {number}: its usage does not give each seat's cpu_ms")
        for played in game["rounds"]:
            if len(set(played["deck"])) != len(played["deck"]) or len(played["deck"]) != len(DECK):
                raise BadRecord(f"game {number}: a deck does not hold every card once")
            if played["leader"] not in range(replay.seating.players):
                raise BadRecord(f"game {number}: a round's leader has no seat")


def _is_usage(seats: object) -> bool:
    return isinstance(seats, list) and all(
        isinstance(each, dict) and isinstance(each.get("cpu_ms"), int | float) for each in seats
    )


def fit_records(records: Iterable[Mapping[str, Any]], anchor: str | None = None) -> dict[str, Rating]:
    """Rates the bots of match records, as parsed JSON, which share one rule set, seating and target."""
    totals = RecordTotals()
    for record in records:
        totals.add(record)
    return totals.ratings(anchor)
