"""Checks a whole tournament: every record, and that the pairings and the standings follow from them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from tablic.records.read import BadRecord, Record, checked_record, checked_shape
from tablic.records.replay import Replay
from tablic.seating import Seating
from tablic.shuffle import seed_hash
from tablic.testing.tally import Tally
from tablic.tournament import fixture as rules
from tablic.tournament.archive_file import MANIFEST, Reader
from tablic.tournament.fixture import Fixture, Outcome, Part, Reason, Score
from tablic.tournament.formats import Format
from tablic.tournament.pairing import group_rounds, knockout
from tablic.tournament.plan import EDITION, MAX_ENTRANTS, Plan
from tablic.tournament.standings import Standing, qualifiers, standings, struck_out

FORMAT = 1
_TERMS = {"rules": {}, "players": int, "teams": bool, "target": int}
_PLAN = {"format": str, "size": int, "sides": int, "cycles": int, "swiss_rounds": int, "playoff": int}
_FIXTURE = {"part": str, "round": int, "number": int, "entrants": [int], "places": [(int,)], "reason": str}
_SHAPE = _TERMS | {
    "name": str,
    "deals": int,
    "plan": _PLAN | {"third_place": bool, "edition": (int,)},
    "entrants": [{"name": str, "left_after": (int,), "disqualified_after": (int,)}],
    "fixtures": [_FIXTURE | {"match": ({"file": str, "seed": str, "seed_hash": str},)}],
    "standings": [{}],
}


class Verified(NamedTuple):
    name: str
    matches: int
    games: int
    unplayed: Counter[Reason]
    winners: list[str]


def standing_json(standing: Standing) -> dict[str, Any]:
    return standing._asdict()


def verify_archive(read: Reader) -> Verified:
    """Checks a tournament's archive. Raises BadRecord at the first thing that is wrong."""
    try:
        manifest = _checked_manifest(read(MANIFEST))
        plan = _plan(manifest)
    except BadRecord as error:
        raise BadRecord(f"{MANIFEST}: {error}") from None
    fixtures = [_fixture(each, plan) for each in manifest["fixtures"]]
    order = _check_pairings(plan, fixtures, manifest["entrants"])
    games, seeds = 0, set()
    for fixture, listed in zip(fixtures, manifest["fixtures"], strict=True):
        if not listed["match"]:
            _check_unplayed(fixture, _gone(manifest["entrants"], "left_after"))
            continue
        try:
            record = checked_record(read(listed["match"]["file"]))
            _check_match(manifest, fixture, listed["match"], record, order)
            if record["seed"] in seeds:
                raise BadRecord("another match has the same seed")
        except BadRecord as error:
            raise BadRecord(f"{listed['match']['file']:.80}: {error}") from None
        seeds.add(record["seed"])
        games += len(record["games"])
    ranked = standings(plan, fixtures, order, _gone(manifest["entrants"], "disqualified_after"))
    for line, (true, listed) in enumerate(zip_longest(map(standing_json, ranked), manifest["standings"]), 1):
        if true != listed:
            raise BadRecord(f"line {line} of the standings does not follow from the results")
    unplayed = Counter(Reason(each["reason"]) for each in manifest["fixtures"] if not each["match"])
    winners = [manifest["entrants"][row.entrant - 1]["name"] for row in ranked if row.rank == 1]
    return Verified(manifest["name"], len(seeds), games, unplayed, winners)


def _checked_manifest(data: object) -> dict[str, Any]:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise BadRecord(f"this is not a tournament in format {FORMAT}")
    manifest: dict[str, Any] = checked_shape(data, _SHAPE, "")
    return manifest


def _plan(manifest: Mapping[str, Any]) -> Plan:
    given = {name: manifest["plan"][name] for name in (*_PLAN, "third_place")}
    given["edition"] = manifest["plan"]["edition"] or 1
    try:
        plan = Plan(Format(given.pop("format")), **given)
        sides = Seating(manifest["players"], manifest["teams"]).sides
    except ValueError as error:
        raise BadRecord(f"plan: {error!s:.100}") from None
    counts_fit = plan.sides == sides <= plan.size == len(manifest["entrants"]) <= MAX_ENTRANTS
    in_range = plan.cycles in (1, 2) and min(plan.swiss_rounds, plan.playoff) >= 0
    if plan.edition not in range(1, EDITION + 1):
        raise BadRecord(f"plan: edition {plan.edition} of the ranking rules is unknown. Update tablic")
    if not (plan.suits_its_sides and counts_fit and in_range and plan == plan.fitted()):
        raise BadRecord("plan: its numbers don't fit each other, the seating or the entrants")
    return plan


def _fixture(listed: Mapping[str, Any], plan: Plan) -> Fixture:
    entrants, places = tuple(listed["entrants"]), tuple(listed["places"])
    fits = len(entrants) == len(places) in (1, plan.sides) and all(
        1 <= each <= plan.size for each in entrants
    )
    if not fits or listed["part"] not in list(Part) or listed["reason"] not in list(Reason):
        raise BadRecord(f"round {listed['round']}, pairing {listed['number']} is malformed")
    outcome = Outcome(places, Reason(listed["reason"]))
    return Fixture(Part(listed["part"]), listed["round"], listed["number"], entrants, outcome)


def _gone(entrants: Sequence[Mapping[str, Any]], key: str, before_pairing: float = float("inf")) -> set[int]:
    return {
        rank for rank, each in enumerate(entrants, 1) if each[key] is not None and each[key] < before_pairing
    }


def _check_pairings(
    plan: Plan, fixtures: Sequence[Fixture], entrants: Sequence[Mapping[str, Any]]
) -> list[int]:
    """Checks that every pairing follows from the format. Returns the knockout's seeding."""
    by_round: defaultdict[int, list[Fixture]] = defaultdict(list)
    for fixture in fixtures:
        by_round[fixture.round].append(fixture)
    group: list[Fixture] = []
    for number in range(1, group_rounds(plan) + 1):
        listed = sorted(by_round.pop(number, []), key=lambda each: each.number)
        struck, absent = _gone(entrants, "disqualified_after", number), _gone(entrants, "left_after", number)
        earlier = struck_out(group, struck) if plan.system.pairs_by_results else []
        keys = [(Part.GROUP, number, place) for place in range(1, len(listed) + 1)]
        holds = plan.system.is_rightly_paired(
            plan, number, earlier, absent, [each.entrants for each in listed]
        )
        if not holds or [each.key for each in listed] != keys:
            raise BadRecord(f"the pairings of round {number} do not follow from the format")
        group += listed
    after_group = group_rounds(plan) + 1
    order = qualifiers(
        plan,
        group,
        _gone(entrants, "left_after", after_group),
        _gone(entrants, "disqualified_after", after_group),
    )
    later = [fixture for listed in by_round.values() for fixture in listed]
    if _pairs(later) != _pairs([slot.fixture for slot in knockout(plan, order, later) if slot.fixture]):
        raise BadRecord("the knockout's pairings do not follow from its seeding and its results")
    return order


def _pairs(fixtures: Sequence[Fixture]) -> list[tuple[rules.Key, tuple[int, ...]]]:
    return sorted((each.key, each.entrants) for each in fixtures)


def _check_unplayed(fixture: Fixture, absent: set[int]) -> None:
    assert fixture.outcome
    places, reason = fixture.outcome
    forfeiting = set(fixture.forfeiting)
    if len(places) == 1:
        holds = fixture.outcome == rules.BYE
    elif reason == Reason.FORFEIT:
        holds = bool(forfeiting) and forfeiting <= absent and set(places) <= {1, None}
    else:
        holds = reason == Reason.AWARD and not forfeiting
    if not holds:
        raise BadRecord(
            f"round {fixture.round}, pairing {fixture.number} has a result, but no record or cause"
        )


def _check_match(
    manifest: Mapping[str, Any],
    fixture: Fixture,
    match: Mapping[str, str],
    record: Record,
    order: Sequence[int],
) -> None:
    replay = Replay(record)
    replay.verify()
    if record["seed"] != match["seed"] or seed_hash(record["seed"]) != match["seed_hash"]:
        raise BadRecord("its seed is not the one that was announced")
    if record["bots"] != [manifest["entrants"][each - 1]["name"] for each in fixture.entrants]:
        raise BadRecord("its bots are not those that were paired")
    if other := [term for term in _TERMS if record[term] != manifest[term]]:
        raise BadRecord(f"{other[0]}: it differs from the tournament's")
    after_deal, deals = _scores_after_each_deal(record, replay.seating), manifest["deals"]
    extra, most = len(after_deal) - deals, 0 if fixture.part == Part.GROUP else rules.MAX_EXTRA_DEALS
    went_on_rightly = 0 <= extra <= most and all(map(rules.is_level, after_deal[deals - 1 : -1]))
    if not went_on_rightly or (extra < most and rules.is_level(after_deal[-1])):
        raise BadRecord(f"it has the wrong number of deals, {len(after_deal)}")
    if fixture.part == Part.GROUP:
        outcome = rules.group_outcome(after_deal[-1])
    else:
        outcome = rules.knockout_outcome(after_deal[-1], fixture.higher_seed(order), extra_deals=extra > 0)
    if outcome != fixture.outcome:
        raise BadRecord("its games give another result than the one that was counted")


def _scores_after_each_deal(record: Record, seating: Seating) -> list[list[Score]]:
    tally, legs, totals = Tally(seating), len(seating.legs()), []
    for game in sorted(record["games"], key=lambda game: game["deal"]):
        tally.add(game)
        if tally.games % legs == 0:
            totals.append(rules.scores_of(tally))
    return totals
