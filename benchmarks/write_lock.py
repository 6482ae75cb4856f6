"""How long an action holds SQLite's write lock on a large site: python benchmarks/write_lock.py

In a league of 1,000 members, with tournaments of 512 entrants, it prints the CPU seconds of each action's
longest transaction. Results are written straight into the database, not played. Exits with 1 on a miss.
"""
# ruff: noqa: E402

import atexit
import contextlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import Any

import django

os.environ.pop("DATABASE_URL", None)
os.environ.update(ARENA_DATA=tempfile.mkdtemp(prefix="arena-lock-"), DJANGO_SETTINGS_MODULE="arena.settings")
atexit.register(shutil.rmtree, os.environ["ARENA_DATA"], ignore_errors=True)
django.setup()

from django.core.management import call_command
from django.db import connection, transaction
from django.utils import timezone

from arena.accounts.models import User
from arena.accounts.services import add_user
from arena.bots.models import Bot, StoredProgram, Version
from arena.grades.closing_runs import running as closing
from arena.jobs.hosts import announce_host
from arena.leagues.managing.removal import remove_member
from arena.leagues.models import League, Membership
from arena.matches.batches import running as batches
from arena.matches.models import Match
from arena.matches.queueing import queue_matches
from arena.operations.setup import fill_site
from arena.tournaments.models import Fixture, Tournament
from arena.tournaments.running.advancing import advance_tournament
from arena.tournaments.services import actions, revealing
from arena.tournaments.services.planning import create_tournament
from tablic.tournament.pairing import group_round, group_rounds

MEMBERS, ENTRANTS, MAX_SECONDS = 1000, 512, 0.5
longest: dict[str, float] = {}


@contextlib.contextmanager
def measuring(action: str) -> Iterator[None]:
    """Notes the longest transaction in the block. A write outside any counts as one of its own."""
    held = [0.0]

    def watch(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        began = time.process_time()
        result = execute(sql, *arguments)
        if sql.startswith("BEGIN"):
            connection.run_on_commit.append((set(), lambda: held.append(time.process_time() - began), False))
        elif not (connection.in_atomic_block or sql.startswith("SELECT")):
            held.append(time.process_time() - began)
        return result

    with connection.execute_wrapper(watch):
        yield
    longest[action] = max(held)
    print(f"{max(held):6.3f} s  {action}", flush=True)


def fill_league(league: League) -> list[Bot]:
    """Gives every member one bot that is ready to play."""
    people = User.objects.bulk_create(User(username=f"member{number}") for number in range(MEMBERS))
    Membership.objects.bulk_create(Membership(league=league, user=each) for each in people)
    program = StoredProgram.objects.create(digest="made up", language="python", size=1)
    bots = Bot.objects.bulk_create(Bot(league=league, owner=each, name="bot") for each in people)
    ready = (Version(bot=bot, number=1, source=program, built=program, status="ready") for bot in bots)
    for bot, version in zip(bots, Version.objects.bulk_create(ready), strict=True):
        bot.active_version = version
    Bot.objects.bulk_update(bots, ["active_version"])
    return bots


def closing_runs(league: League) -> None:
    League.objects.filter(pk=league.pk).update(uploads_frozen=True)
    league.refresh_from_db()
    organiser = User.objects.create(username="lecturer", is_organiser=True)
    with measuring("start a closing run"):
        run = closing.start_closing_run(organiser, league, games=16)
    with measuring("top it up, ten times"):
        for _ in range(10):
            Match.objects.filter(status="queued").update(status="finished")
            batches.advance(run.batch)
    assert Match.objects.filter(status="queued").exists()
    with measuring("cancel it, and store its grades"):
        closing.cancel_closing_run(organiser, run)
    assert run.settled_at


def started(organiser: User, bots: list[Bot], label: str, **settings: object) -> Tournament:
    given = {"name": label, "starts_at": timezone.now(), "bots": bots[:ENTRANTS], **settings}
    with measuring(f"schedule and start a {label}"):
        tournament = create_tournament(organiser, bots[0].league, given, timedelta(hours=1))
        advance_tournament(tournament)
    tournament.refresh_from_db()
    assert tournament.is_live
    return tournament


def decide_the_paired(tournament: Tournament) -> None:
    undecided = tournament.fixtures.filter(decided_at=None)
    Match.objects.filter(fixture__in=undecided).update(status="finished")
    undecided.update(places=[1, 2], reason="games", decided_at=timezone.now())


@transaction.atomic
def play_out(tournament: Tournament) -> None:
    """Gives every fixture of a round robin a hidden match and a result."""
    plan, now = tournament.plan, timezone.now()
    decide_the_paired(tournament)
    for number in range(tournament.rounds_paired + 1, group_rounds(plan) + 1):
        paired = group_round(plan, number)
        facts = {"hidden": True, "round": number, "status": "finished"}
        matches = queue_matches(tournament.league, [[]] * len(paired), "tournament", 1, **facts)
        Fixture.objects.bulk_create(
            Fixture(
                tournament=tournament,
                match=match,
                **{name: getattr(each, name) for name in ("part", "round", "number", "entrants")},
                places=[1, 2],
                reason="games",
                decided_at=now,
            )
            for each, match in zip(paired, matches, strict=True)
        )
    Tournament.objects.filter(pk=tournament.pk).update(rounds_paired=group_rounds(plan))


def tournaments(organiser: User, bots: list[Bot]) -> None:
    swiss = started(organiser, bots, "Swiss", format="swiss")
    decide_the_paired(swiss)
    with measuring("pair its second round"):
        advance_tournament(swiss)
    knockout = started(organiser, bots, "double elimination", format="double_elimination")
    decide_the_paired(knockout)
    with measuring("pair its second round too"):
        advance_tournament(knockout)
    with measuring("remove a member who is in both"):
        remove_member(organiser, bots[-1].league.memberships.get(user=bots[ENTRANTS - 1].owner))
    bots = [bot for bot in bots if bot != bots[ENTRANTS - 1]]
    cancelled = started(organiser, bots, "round robin", format="round_robin")
    with measuring("cancel it"):
        actions.cancel(organiser, cancelled)
    hidden = started(organiser, bots, "hidden round robin", format="round_robin", hidden=True)
    play_out(hidden)
    with measuring("finish it"):
        advance_tournament(hidden)
    with measuring(f"reveal its {hidden.fixtures.count():,} matches, and hand out the places"):
        revealing.reveal(organiser, hidden, everything=True)
    with measuring("disqualify an entrant after the end"):
        actions.disqualify(organiser, hidden, bots[0].pk)
    assert hidden.entries.exclude(rank=None).count() == ENTRANTS - 1


def main() -> None:
    call_command("migrate", verbosity=0)
    fill_site()
    announce_host(8, unsafe=False)
    league = League.objects.get(slug="basic")
    bots = fill_league(league)
    closing_runs(league)
    tournaments(add_user("teacher", organiser=True), bots)
    print(f"longest: {max(longest.values()):.3f} CPU seconds (target {MAX_SECONDS})")
    sys.exit(max(longest.values()) > MAX_SECONDS)


if __name__ == "__main__":
    main()
