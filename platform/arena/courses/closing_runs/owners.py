"""Who owns which bot in a league today. The sheet and the sources' index both start from here."""

from collections import defaultdict

from django.db.models import Exists, OuterRef

from arena.bots.models import Bot, Version
from arena.courses.models import Grade
from arena.leagues.members import players
from arena.leagues.models import League


def owners_and_bots(league: League) -> list[Grade]:
    """Gives an unsaved row for each owner of each bot, the first owner first, and for each other member."""
    being_checked = Version.objects.filter(bot=OuterRef("pk"), status=Version.Status.CHECKING)
    bots = league.bots.exclude(owner=None).annotate(is_being_checked=Exists(being_checked))
    rows = [
        Grade(
            member=person,
            bot=bot,
            bot_name=bot.name,
            version=bot.active_version,
            note=_why_not_playing(bot, is_being_checked=bot.is_being_checked),  # type: ignore[attr-defined]
        )
        for bot in bots.select_related("owner", "active_version").prefetch_related("teammates")
        for person in (bot.owner, *bot.teammates.all())
    ]
    owners = {row.member_id for row in rows}
    others = [each.user for each in players(league) if each.user_id not in owners]
    return rows + [Grade(member=person, note=Grade.Note.NO_BOT) for person in others]


def _why_not_playing(bot: Bot, *, is_being_checked: bool) -> str:
    if bot.disqualified:
        return Grade.Note.DISQUALIFIED
    if bot.active_version_id is None:
        return Grade.Note.CHECKING if is_being_checked else Grade.Note.REJECTED
    return Grade.Note.RETIRED if bot.retired else ""


def rows_to_grade(league: League) -> list[Grade]:
    """Gives the rows of bots that can play, and for each other member one row that says why none can."""
    rows = [row for row in owners_and_bots(league) if not (row.bot and row.bot.is_reference)]
    without_a_bot = set(players(league).values_list("user", flat=True)) - {
        row.member_id for row in rows if not row.note
    }
    causes = defaultdict(list)
    for row in rows:
        if row.member_id in without_a_bot:
            causes[row.member_id].append(row)
    explained = [min(own, key=lambda row: Grade.Note.values.index(row.note)) for own in causes.values()]
    return [row for row in rows if not row.note] + explained
