"""How promptly tournaments run: python benchmarks/tournaments.py

On a real site with the ladder at rest, 32 minimal bots play a round robin and then a knockout. A match counts
as work from its start to its stored result. Then a Swiss of 512 is paired. Exits with 1 on a miss.
"""

import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from datetime import timedelta
from random import Random
from typing import Any

import django
from django.utils import timezone
from throughput import CORES, arena, running_site

from tablic.tournament.fixture import Fixture, Outcome, Reason
from tablic.tournament.formats import Format
from tablic.tournament.pairing import group_round
from tablic.tournament.plan import Plan

FIELD, BUSY, START_SECONDS, PAIRING_SECONDS = 32, 0.85, 5, 5
MINIMAL = """\
import json, sys
for line in sys.stdin:
    print(json.dumps(json.loads(line)["options"][0]), flush=True)
"""


def play(web: Any, bots: list[int], kind: str, seconds: float) -> Any:
    from arena.tournaments.models import Tournament

    start = timezone.now() + timedelta(seconds=seconds)
    body = {"name": kind, "format": kind, "starts_at": start.isoformat(), "bots": bots}
    row = Tournament.objects.filter(pk=web.post("tournaments/", json=body).raise_for_status().json()["id"])
    while not row.filter(status="finished").exists():
        time.sleep(1)
    return row.get()


def on_the_site(token: str) -> bool:
    from arena.bots.models import Version
    from arena.jobs.hosts import has_untested_languages, live_hosts
    from arena.ladder.models import Ladder
    from arena.matches.models import Match

    with running_site() as (web, _):
        web.headers["Authorization"] = f"Token {token}"
        Ladder.objects.update(rests_until=timezone.now() + timedelta(days=1), rests_at_revision=2**40)
        bots = [
            web.post("bots/", data={"name": f"bot {n}"}, files={"file": ("bot.py", MINIMAL)}).json()["id"]
            for n in range(FIELD)
        ]
        while Version.objects.filter(status="checking").exists() or has_untested_languages(live_hosts()[0]):
            time.sleep(1)
        delays = []
        for step in range(5):
            pair = play(web, bots[:2], "single_elimination", 1 + step / 2.5)
            delays.append((pair.fixtures.get().match.started_at - pair.starts_at).total_seconds())
        league, knockout = play(web, bots, "round_robin", 1), play(web, bots, "single_elimination", 1)

    matches = Match.objects.filter(fixture__tournament=league)
    worked = sum((match.ended_at - match.started_at).total_seconds() for match in matches)
    lasted = (league.ended_at - league.started_at).total_seconds()
    busy = worked / lasted / CORES
    print(f"until the first match: {min(delays):.2f} to {max(delays):.2f} s (target {START_SECONDS} s)")
    print(f"round robin: {len(matches)} matches in {lasted:.0f} s, slots {busy:.1%} busy (target {BUSY:.0%})")

    played = {(each.round, each.number): each.match for each in knockout.fixtures.all()}
    ready = {
        (at, number): max(played[at - 1, 2 * number - side].ended_at for side in (0, 1))
        for at, number in played
        if at > 1
    }
    queued = [(played[key].created_at - ended).total_seconds() for key, ended in ready.items()]
    final = (played[max(ready)].started_at - ready[max(ready)]).total_seconds()
    a_match = worked / len(matches)
    print(
        f"knockout: queued {statistics.median(queued):.3f} s after its feeders, at most {max(queued):.3f} s;"
        f" the final began after {final:.3f} s, {final / a_match:.2f}× a match (target: under one)"
    )
    # Only the final is sure of a free slot: the others wait behind the tournament's earlier matches.
    return max(delays) <= START_SECONDS and busy >= BUSY and final < a_match


def swiss_of_512(rounds: int, paired: int) -> float:
    plan, chance, times = Plan(Format.SWISS, 512, swiss_rounds=rounds), Random(1), []
    fixtures: list[Fixture] = []
    for number in range(1, paired + 1):
        began = time.perf_counter()
        drawn = group_round(plan, number, fixtures)
        times.append(time.perf_counter() - began)
        places = [(1, 2), (2, 1), (1, 1)]
        fixtures += [each._replace(outcome=Outcome(chance.choice(places), Reason.GAMES)) for each in drawn]
    assert set(Counter(frozenset(each.entrants) for each in fixtures).values()) == {1}
    print(f"Swiss of 512 in {rounds} rounds: slowest pairing {max(times):.2f} s (target {PAIRING_SECONDS} s)")
    return max(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(ARENA_DATA=folder, DJANGO_SETTINGS_MODULE="arena.settings")
        token = arena("adduser", "teacher", "--organiser").splitlines()[-1]
        django.setup()
        met = on_the_site(token)
    slowest = max(swiss_of_512(9, 9), swiss_of_512(511, 9))
    sys.exit(not (met and slowest < PAIRING_SECONDS))


if __name__ == "__main__":
    main()
