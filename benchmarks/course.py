"""A course's pages with 1,000 students, beside 100: python -m benchmarks.course

Each student has a bot and a made-up grade in four milestones, and a fifth is open. One in ten has copied.
Exits with 1 if a page takes over twice as long.
"""

import sys
from datetime import timedelta

from benchmarks.twin_sites import sites

LEAGUE, API = "/leagues/course", "/api/v1/leagues/course"
STAFF_PAGES = [
    *("course/", "roster/", "roster/?absent=on", "roster/?search=ili", "gradebook/", "gradebook/?search=ili"),
    *("gradebook/?group=A", "milestones/1/", "milestones/5/", "milestones/1/students/2/", "milestones/new/"),
    *("likeness/", "log/", "reference-bots/", "manage/", "years/", ""),
]
PAGES = [
    *(("lecturer", f"{LEAGUE}/{page}") for page in STAFF_PAGES),
    *(("lecturer", f"{API}/{route}/") for route in ("roster", "gradebook", "milestones/1/results")),
    *(("student0", f"{LEAGUE}/{page}") for page in ("course/", "milestones/1/", "milestones/5/")),
    ("student0", "/"),
]


def fill(size: int) -> None:
    from django.utils import timezone

    from arena.accounts.models import User
    from arena.bots.models import Bot, Version
    from arena.grades.milestones.planning import create_milestone
    from arena.grades.models import Attempt, Milestone, MilestoneTrial, Result
    from arena.ladder.models import Rating
    from arena.leagues.models import League, LogLine, Membership
    from arena.leagues.phrases import MADE_PLAYER
    from arena.leagues.services import create_league
    from arena.operations.setup import add_house_bots_to_new_leagues
    from arena.roster.importing import import_students
    from arena.roster.models import Student
    from arena.roster.reading.files import read_rows
    from arena.roster.reading.students import find_layout, read_students

    now, lecturer = timezone.now(), User.objects.create(username="lecturer", is_organiser=True)
    like = League.objects.get(slug="basic")
    league = create_league(lecturer, {"name": "Course", "rules_json": like.rules_json})
    add_house_bots_to_new_leagues()
    greedy = league.bots.get(name="greedy")
    users = User.objects.bulk_create(User(username=f"student{number}") for number in range(size))
    Membership.objects.bulk_create(Membership(league=league, user=user) for user in users)
    lines = (
        f"2023/{n:04},Aleksandra Ilić Đorđević,s{n}@example.org,{'AB'[n % 2]}"
        for n in range(size + size // 2)
    )
    rows = read_rows("\n".join(["Index,Name,E-mail,Group", *lines]).encode())
    import_students(lecturer, league, read_students(rows, find_layout(rows)))
    for row, user in zip(league.roster.all(), users, strict=False):
        Student.objects.filter(pk=row.pk).update(user=user)

    bots = Bot.objects.bulk_create(Bot(league=league, owner=user, name=f"bot {user.pk}") for user in users)
    source = greedy.active_version.source
    program = {"source": source, "built": source, "status": "ready", "number": 1}
    versions = Version.objects.bulk_create(Version(bot=bot, **program) for bot in bots)
    for bot, version in zip(bots, versions, strict=True):
        bot.active_version = version
    Bot.objects.bulk_update(bots, ["active_version"], 200)
    Rating.objects.bulk_create(
        Rating(league=league, version=each, rank=n, elo=2000 - n, low=1950 - n, high=2050 - n, games=400)
        for n, each in enumerate(versions, 1)
    )

    for number in range(1, 6):
        terms = {
            "name": f"Milestone {number}",
            "opponent": greedy,
            "games": 200,
            "win_share": 0.5,
            "points": 10,
        }
        milestone = create_milestone(
            lecturer, league, terms | {"due_at": now + timedelta(days=7 * number - 30)}
        )
        if number == 5:
            break
        Milestone.objects.filter(pk=milestone.pk).update(
            opponent_version=greedy.active_version, graded_at=now
        )
        played = {"milestone": milestone, "deals": milestone.current_deals, "opponent": greedy.active_version}
        trials = MilestoneTrial.objects.bulk_create(
            MilestoneTrial(
                **played,
                version=each,
                digest=str(each.pk),
                games=200,
                played=160,
                wins=100,
                passed=True,
                ended_at=now,
            )
            for each in versions
        )
        results = Result.objects.bulk_create(
            Result(milestone=milestone, user=user, status="passed", earned=10) for user in users
        )
        Attempt.objects.bulk_create(
            Attempt(result=result, trial=trial, version=trial.version, received_at=now, counts_from=now)
            for result, trial in zip(results, trials, strict=True)
        )
    LogLine.objects.bulk_create(
        LogLine(league=league, by=lecturer, about=user, text=MADE_PLAYER()) for user in users
    )
    pairs = [(versions[at].pk, versions[at + 1].pk) for at in range(0, size, 10)]
    groups = [[[first, second, 0.9, False], [second, first, 0.9, False]] for first, second in pairs]
    league.comparisons.create(status="finished", ended_at=now, compared=size, groups=groups)


def main() -> bool:
    missed = False
    with sites(fill, 100, 1000) as measure:
        for reader, page in PAGES:
            small, large = measure(reader, page)
            missed |= large > 2 * small
            print(f"{reader:9} {page:50} {small:5.1f} ms, then {large:5.1f} ms: {large / small:.2f}x")
    return missed


if __name__ == "__main__":
    sys.exit(main())
