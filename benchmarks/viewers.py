"""What open pages cost: python -m benchmarks.viewers

Signed-in members poll a leaderboard and a running round robin of 128 as often as those pages ask: with
nothing changing, and with a result between any two polls of a reader. The baseline is drawing the whole page.
Then every page of a round robin of 512 is opened. Times are this process's CPU time, without an HTTP server.
Exits with 1 if a core holds fewer than 500 pages, or a page takes over 100 ms.
"""

import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from random import Random
from typing import Any

from benchmarks.twin_sites import set_up

READERS, OPEN_PAGES, PAGE_MS = 80, 500, 100
"""At two results a second, 500 pages poll about 80 times between two results."""
PAGES = [
    "",
    "?page=6",
    "rounds/",
    "crosstable/",
    "crosstable/?page=9&columns=2",
    "entries/",
    "log/",
    "stage/",
]


def add_bots(count: int) -> list[Any]:
    from arena.accounts.models import User
    from arena.bots.models import Bot, Version
    from arena.ladder.models import Rating
    from arena.leagues.models import League

    league = League.objects.get(slug="basic")
    source = league.bots.get(name="greedy").active_version.source
    users = User.objects.bulk_create(User(username=f"user{n}", is_organiser=n == 0) for n in range(count))
    bots = Bot.objects.bulk_create(Bot(league=league, owner=user, name=f"bot {user.pk}") for user in users)
    program = {"source": source, "built": source, "status": "ready", "number": 1}
    versions = Version.objects.bulk_create(Version(bot=bot, **program) for bot in bots)
    for bot, version in zip(bots, versions, strict=True):
        bot.active_version = version
    Bot.objects.bulk_update(bots, ["active_version"], 200)
    Rating.objects.bulk_create(
        Rating(league=league, version=each, rank=n, elo=2000 - n, low=1950 - n, high=2050 - n, games=400)
        for n, each in enumerate(versions, 1)
    )
    return bots


def round_robin(bots: list[Any], rounds_played: int) -> Any:
    """Writes made-up results straight into the database. Only the last of those rounds has matches."""
    from django.db import transaction
    from django.utils import timezone

    from arena.matches.models import Batch, Match
    from arena.matches.queueing import queue_matches
    from arena.tournaments.models import Entry, Fixture, Meeting, meetings_in
    from arena.tournaments.running.advancing import advance_tournament
    from arena.tournaments.services.planning import blank_tournament
    from tablic.tournament.pairing import group_round

    now, chance, cup = timezone.now(), Random(1), blank_tournament(bots[0].league)
    cup.name, cup.status, cup.size, cup.rounds_paired = "Cup", "running", len(bots), rounds_played
    cup.starts_at = cup.deadline = cup.started_at = now
    with transaction.atomic():
        cup.batch = Batch.objects.create(league=cup.league, kind=Match.Kind.TOURNAMENT)
        cup.save()
        Entry.objects.bulk_create(
            Entry(
                tournament=cup,
                bot=bot,
                version=bot.active_version,
                seeding_rank=rank,
                name_at_start=bot.name,
                owner_at_start=bot.owner,
            )
            for rank, bot in enumerate(bots, 1)
        )
        for number in range(1, rounds_played + 1):
            played = {
                "tournament": cup,
                "part": "group",
                "round": number,
                "reason": "games",
                "decided_at": now,
            }
            fixtures = [
                Fixture(
                    **played,
                    number=each.number,
                    entrants=each.entrants,
                    places=chance.choice([[1, 2], [2, 1], [1, 1]]),
                )
                for each in group_round(cup.plan, number)
            ]
            if number == rounds_played:
                lineups = [
                    [bots[entrant - 1].active_version for entrant in each.entrants] for each in fixtures
                ]
                matches = queue_matches(cup.league, lineups, Match.Kind.TOURNAMENT, 1, status="finished")
                for fixture, match in zip(fixtures, matches, strict=True):
                    fixture.match = match
            Meeting.objects.bulk_create(meetings_in(cup, Fixture.objects.bulk_create(fixtures)))
    advance_tournament(cup)
    cup.refresh_from_db()
    return cup


def browser_of(user: Any) -> Any:
    from django.test import Client

    browser = Client(headers={"Host": "localhost"})
    browser.force_login(user)
    return browser


def poll_ms(browsers: list[Any], path: str, change: Callable[[], object]) -> list[float]:
    """Gives the mean of a poll that draws everything, one that finds no change, and one that finds one."""
    stamps = dict.fromkeys(browsers, "")

    def one_round() -> float:
        began = time.process_time()
        for browser, stamp in stamps.items():
            answer = browser.get(path, headers={"HX-Target": "live", "Live-Stamp": stamp})
            assert answer.status_code in (200, 204)
            if found := re.search('data-stamp="(.*?)"', answer.text):
                stamps[browser] = found[1]
        return 1000 * (time.process_time() - began) / len(browsers)

    whole = page_ms(browsers[0], path)
    one_round()
    still = statistics.median(one_round() for _ in range(3))
    return [whole, still, statistics.median((change(), one_round())[1] for _ in range(3))]


def page_ms(browser: Any, path: str) -> float:
    times = []
    for _ in range(7):
        began = time.process_time()
        assert browser.get(path).status_code == 200, path
        times.append(1000 * (time.process_time() - began))
    return statistics.median(times)


def main() -> bool:
    from arena.leagues.services import note_change as note_result
    from arena.tournaments.services.locking import note_change

    bots, missed = add_bots(512), False
    browsers, running = [browser_of(bot.owner) for bot in bots[1 : READERS + 1]], round_robin(bots[:128], 64)
    for name, path, change in (
        ("a leaderboard", "/leagues/basic/", lambda: note_result(running.league_id)),
        ("a round robin of 128", running.get_absolute_url(), lambda: note_change(running)),
    ):
        whole, still, changing = poll_ms(browsers, path, change)
        seconds = int(re.findall(r'hx-trigger="every (\d+)s"', browsers[0].get(path).text)[0])
        missed |= 1000 * seconds / changing < OPEN_PAGES
        print(f"{name}, every {seconds} s: the whole page takes {whole:.1f} ms")
        for state, ms in (("unchanged", still), ("changing", changing)):
            pages = 1000 * seconds / ms
            print(f"  {state}: {ms:.1f} ms a poll, {ms / whole:.2f}x; {pages:.0f} pages a core")
    large, organiser = round_robin(bots, 511), browser_of(bots[0].owner)
    assert large.is_finished
    for page in PAGES:
        times = [page_ms(each, large.get_absolute_url() + page) for each in (browsers[0], organiser)]
        missed |= max(times) > PAGE_MS
        print(f"512 entrants, /{page:30} {times[0]:5.1f} ms for an entrant, {times[1]:5.1f} for an organiser")
    return missed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        set_up(folder)
        sys.exit(main())
