"""Pages with 2,000 bots and 1,000,000 games, beside a tenth of that: python benchmarks/scale.py

Fills two throwaway SQLite sites with made-up results, and asks each for every page in turn, as an organiser
who owns a bot. Exits with 1 if a page makes more queries or takes over twice as long, or a refit takes 2 s.
"""

import multiprocessing
import os
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from datetime import timedelta
from multiprocessing.connection import Connection
from random import Random

import django

PAGES = [
    "/",
    "/leagues/basic/",
    "/leagues/basic/?page=2",
    "/leagues/basic/?search=bot",
    "/leagues/basic/crosstable/",
    "/leagues/basic/matches/",
    "/bots/",
    "/bots/2/",
    "/bots/7/",
    "/bots/2/matches/",
    "/matches/100/",
    "/bots/upload/",
    "/leagues/basic/manage/",
    "/operations/",
    "/api/v1/leaderboard/",
    "/api/v1/bots/",
    "/api/v1/matches/",
    "/api/v1/matches/?bot=2",
    "/api/v1/bots/2/opponents/",
]
RUNS = 15


def fill(bots: int, matches: int) -> None:
    """One match in fifty is against greedy, and they are two seconds apart."""
    from django.utils import timezone

    from arena.accounts.models import User
    from arena.bots.models import Bot, Version
    from arena.leagues.models import League, Membership
    from arena.matches.models import HeadToHead, Match, Participant, Statistics

    league, random, now = League.objects.get(slug="basic"), Random(1), timezone.now()
    greedy = league.bots.get(name="greedy").active_version
    users = User.objects.bulk_create(User(username=f"user{n}", is_organiser=n == 0) for n in range(bots))
    Membership.objects.bulk_create(Membership(league=league, user=user) for user in users)
    made = Bot.objects.bulk_create(
        Bot(league=league, owner=user, name=f"bot {user.pk}", search_text=f"bot {user.pk}") for user in users
    )
    program = {"source": greedy.source, "built": greedy.source, "status": "ready", "number": 1}
    versions = Version.objects.bulk_create(Version(bot=bot, **program) for bot in made)
    for bot, version in zip(made, versions, strict=True):
        bot.active_version = version
    Bot.objects.bulk_update(made, ["active_version"], 200)

    times = [now - timedelta(seconds=2 * (matches - n)) for n in range(matches)]
    terms = {
        "league": league,
        "kind": "ladder",
        "priority": 1,
        "status": "finished",
        "deals": 4,
        "target": 21,
    }
    played = Match.objects.bulk_create(Match(**terms, created_at=at, ended_at=at) for at in times)
    seats, deals, games = [], defaultdict(Counter), Counter()
    for match in played:
        at = random.randrange(bots)
        pair = [
            versions[at],
            greedy if random.random() < 0.02 else versions[(at + random.randrange(1, bots // 10)) % bots],
        ]
        pair.sort(key=lambda version: version.pk)
        deals[tuple(pair)].update(random.choices([0, 1, 2], [1, 2, 1], k=4))
        games.update(pair * 8)
        seats += [
            Participant(match=match, position=n, version=each, bot_id=each.bot_id, wins=4)
            for n, each in enumerate(pair)
        ]
    Participant.objects.bulk_create(seats)
    totals = [HeadToHead(league=league, first=first, second=second) for first, second in deals]
    for total, counts in zip(totals, deals.values(), strict=True):
        total.add_deals(counts, 2)
    HeadToHead.objects.bulk_create(totals)
    Statistics.objects.bulk_create(
        Statistics(version=version, games=count) for version, count in games.items()
    )


def serve(folder: str, bots: int, matches: int, pipe: Connection) -> None:
    os.environ.update(
        ARENA_DATA=folder, DJANGO_SETTINGS_MODULE="arena.settings", DATABASE_URL="", REDIS_URL=""
    )
    django.setup()
    from django.db import connection, transaction
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from arena.accounts.models import User
    from arena.jobs.hosts import announce_host
    from arena.ladder.rating import refit
    from arena.ladder.scheduling import top_up
    from arena.leagues.models import League
    from arena.leagues.services import note_change
    from arena.matches.models import Match
    from arena.operations.setup import set_up_site

    set_up_site()
    announce_host(2, unsafe=False)
    with transaction.atomic():
        fill(bots, matches)
    Match.objects.filter(pk=100).update(status="failed")  # made-up matches have no record to show
    league, browser = League.objects.get(slug="basic"), Client(headers={"Host": "localhost"})
    browser.force_login(User.objects.get(username="user0"))
    pipe.send("ready")
    while page := pipe.recv():
        with CaptureQueriesContext(connection) as queries:
            began = time.perf_counter()
            if page == "refit":
                note_change(league.pk)
                refit(league)
            elif page == "pairing":
                with transaction.atomic():
                    top_up()
                    transaction.set_rollback(True)
            else:
                assert browser.get(page).status_code == 200, page
            seconds = time.perf_counter() - began
        pipe.send((seconds, len(queries)))


def measured(pipes: list[Connection], page: str, runs: int) -> list[tuple[float, int]]:
    answers = [[(pipe.send(page), pipe.recv())[1] for pipe in pipes] for _ in range(runs)]
    return [
        (1000 * statistics.median(seconds for seconds, _ in site), site[-1][1])
        for site in zip(*answers, strict=True)
    ]


def main() -> int:
    pipes, sites = [], []
    with tempfile.TemporaryDirectory() as folder:
        for bots in (200, 2000):
            ours, theirs = multiprocessing.Pipe()
            sites.append(
                multiprocessing.Process(
                    target=serve, args=(f"{folder}/{bots}", bots, bots * 500 // 8, theirs), daemon=True
                )
            )
            sites[-1].start()
            theirs.close()
            pipes.append(ours)
        for pipe in pipes:
            pipe.recv()
        refit_ms, pairing_ms = (measured(pipes, task, 5)[1][0] for task in ("refit", "pairing"))
        print(
            f"At full size, a refit with its reading and storing: {refit_ms / 1000:.2f} s (target under 2 s)"
        )
        print(f"Choosing the next two matches: {pairing_ms:.0f} ms")
        missed = refit_ms >= 2000
        for page in PAGES:
            (small, few), (large, many) = measured(pipes, page, RUNS)
            missed |= large > 2 * small or many > few
            print(
                f"{page:32} {small:5.1f} ms, then {large:5.1f} ms: {large / small:.2f}x; "
                f"{few} queries, then {many}"
            )
        for pipe, site in zip(pipes, sites, strict=True):
            pipe.send(None)
            site.join()
    return missed


if __name__ == "__main__":
    sys.exit(main())
