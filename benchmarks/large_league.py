"""A refit and the choice of a match, with 100,000 bots on the site: python benchmarks/large_league.py [BOTS]

Fills a throwaway SQLite site with the results that large_fit.py makes up, each version being the only one of
its bot, and another with a hundredth of that. Exits with 1 if a refit takes a minute of CPU or 2 GiB, or if
choosing a match takes over twice as long in the larger league.
"""

import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor

import django
from large_fit import HOUSE_BOTS, league

CHOICES = 20


def open_site(folder: str) -> None:
    os.environ.update(
        ARENA_DATA=folder, DJANGO_SETTINGS_MODULE="arena.settings", DATABASE_URL="", REDIS_URL=""
    )
    django.setup()


def fill(folder: str, size: int) -> None:
    open_site(folder)
    from django.db import connection, transaction
    from django.db.models import OuterRef

    from arena.accounts.models import User
    from arena.bots.models import Bot, Version
    from arena.leagues.models import League
    from arena.matches.models import Statistics
    from arena.operations.setup import set_up_site

    set_up_site()
    basic = League.objects.get(slug="basic")
    house = [bot.active_version for bot in basic.bots.all()]
    with transaction.atomic(), connection.cursor() as cursor:
        users = User.objects.bulk_create(User(username=f"user{n}") for n in range(size - HOUSE_BOTS))
        bots = Bot.objects.bulk_create(Bot(league=basic, owner=user, name="bot") for user in users)
        program = {"source": house[0].source, "built": house[0].source, "status": "ready", "number": 1}
        versions = Version.objects.bulk_create(Version(bot=bot, **program) for bot in bots)
        Bot.objects.exclude(owner=None).update(
            active_version=Version.objects.filter(bot=OuterRef("pk")).values("pk")
        )
        Statistics.objects.bulk_create(Statistics(version=version, games=304) for version in versions)
        ids = [version.pk for version in (*house, *versions)]
        cursor.executemany(
            "INSERT INTO matches_headtohead (league_id, first_id, second_id, games, first_wins, deals,"
            " squares, scored_games, scored_wins, soft_wins, soft_squares, outcomes)"
            " VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, '[]')",
            ((basic.pk, ids[int(row[0])], ids[int(row[1])], *row[2:].tolist()) for row in league(size)[1]),
        )


def refit(folder: str) -> tuple[float, float]:
    """Returns its CPU seconds, and the MiB of its process."""
    open_site(folder)
    from arena.ladder import rating
    from arena.leagues.models import League
    from arena.leagues.services import note_change

    basic = League.objects.get(slug="basic")
    note_change(basic.pk)
    began = time.process_time()
    rating.refit(basic)
    return time.process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def seconds_to_choose(folder: str) -> float:
    open_site(folder)
    from arena.bots.models import Bot
    from arena.jobs.hosts import announce_host
    from arena.ladder.scheduling import top_up
    from arena.matches.models import Match

    Bot.objects.exclude(league__slug="basic").update(retired=True)
    announce_host(CHOICES, unsafe=False)
    began = time.process_time()
    top_up()
    return (time.process_time() - began) / Match.objects.count()


def main(size: int = 100_000) -> int:
    choices = []
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for bots in (size // 100, size):
            with tempfile.TemporaryDirectory() as folder:
                pool.submit(fill, folder, bots).result()
                first, (seconds, mib) = (pool.submit(refit, folder).result() for _ in range(2))
                choices.append(pool.submit(seconds_to_choose, folder).result())
            print(
                f"{bots:7,} bots: the first fit {first[0]:.1f} s, a refit {seconds:.1f} s and {mib:,.0f} MiB "
                f"(targets 60 and 2,048), choosing a match {choices[-1] * 1000:.0f} ms",
                flush=True,
            )
    return int(seconds >= 60 or mib >= 2048 or choices[1] > 2 * choices[0])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
