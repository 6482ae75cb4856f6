"""Whom a closing run grades, and with which bot."""

from collections import defaultdict

from django.shortcuts import get_object_or_404

from arena.bots.owners import MembersBot, owners_and_bots
from arena.grades.closing_runs.grades import grades
from arena.grades.models import Grade
from arena.leagues.members import players
from arena.leagues.models import League


def bots_in_run(league: League, run_id: int) -> list[MembersBot]:
    """Lists the members and their bots as they were when a run started."""
    rows = sorted(grades(get_object_or_404(league.closing_runs, pk=run_id)), key=lambda row: row.pk)
    return [MembersBot(row.member, row.bot, row.bot_name, row.version, row.note) for row in rows]


def rows_to_grade(league: League) -> list[Grade]:
    """Builds a run's grade rows: one per owner of each playable bot, and one with the reason for each other
    member.
    """
    rows = [
        Grade(**row._asdict()) for row in owners_and_bots(league) if not (row.bot and row.bot.is_reference)
    ]
    without_a_bot = set(players(league).values_list("user", flat=True)) - {
        row.member_id for row in rows if not row.note
    }
    causes = defaultdict(list)
    for row in rows:
        if row.member_id in without_a_bot:
            causes[row.member_id].append(row)
    explained = [min(own, key=lambda row: Grade.Note.values.index(row.note)) for own in causes.values()]
    return [row for row in rows if not row.note] + explained
