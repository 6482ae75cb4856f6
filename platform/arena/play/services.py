"""Opening a table, and adding to its game."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Concat
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.bots.models import Bot
from arena.play.access import Person, tables_of
from arena.play.models import DealerJob, Table, as_line
from arena.play.places import IDLE, call_dealer, has_room
from arena.web.refusal import TooMany
from tablic.errors import OutOfTurn
from tablic.referee.decisions import Decision, make

MOST_OPEN = 3
MOST_FINISHED = 20
KEPT = timedelta(days=30)
KEPT_FOR_VISITORS = timedelta(days=7)


@transaction.atomic
def open_table(person: Person, bots: Sequence[Bot], *, teams: bool, seat: int, target: int) -> Table:
    """The bots are of one league, and in the order of play after the person. Raises TooMany."""
    if not settings.MOST_TABLES:
        raise TooMany(_("This site has no tables for people to play at."))
    is_full = not has_room(for_visitor=person.user is None)
    if tables_of(person).exclude(awaits=Table.Awaits.NOBODY).count() >= MOST_OPEN:
        message = _("You can have %(most)s open tables. Finish or leave one of yours first.")
        raise TooMany(message % {"most": MOST_OPEN})
    if is_full:
        raise TooMany(_("All of the site's tables are taken. Try again in a few minutes."))
    finished = tables_of(person).filter(awaits=Table.Awaits.NOBODY).values_list("pk", flat=True)
    Table.objects.filter(pk__in=list(finished[MOST_FINISHED:])).delete()
    league, versions = bots[0].league, [bot.active_version for bot in bots]
    table = Table.objects.create(
        league=league,
        user=person.user,
        visitor_secret="" if person.user else person.secret,
        **dict(zip(("first_bot", "second_bot", "third_bot"), versions, strict=False)),
        teams=teams,
        seat=seat,
        rules_json=league.rules_json,
        target=target,
        awaits=Table.Awaits.BOT if seat else Table.Awaits.PERSON,
        awake_until=timezone.now() + IDLE,
    )
    call_dealer(table)
    return table


def decide(table: Table, step: int, decision: Decision) -> None:
    """The person's decision in the position after `step` others. Raises IllegalMove."""
    if (table.step, table.awaits) != (step, Table.Awaits.PERSON):
        raise OutOfTurn
    game = table.game()
    make(game, decision)
    awaits = table.who_decides(game)
    if not add_decision(Table.objects.filter(pk=table.pk), step, decision, awaits):
        raise OutOfTurn
    table.decisions, table.step, table.awaits = table.decisions + as_line(decision), step + 1, awaits


def add_decision(row: QuerySet[Table], step: int, decision: Decision, awaits: Table.Awaits) -> bool:
    """False if the game has gone on meanwhile, so a decision that arrives twice counts once."""
    added = Concat(F("decisions"), Value(as_line(decision)), output_field=Table.decisions.field)
    return _change(row.filter(step=step), awaits, decisions=added, step=step + 1)


def end_by_fault(row: QuerySet[Table], fault: Mapping[str, object]) -> None:
    _change(row, Table.Awaits.NOBODY, fault=fault)


def _change(row: QuerySet[Table], awaits: Table.Awaits, **changes: object) -> bool:
    now = timezone.now()
    if awaits == Table.Awaits.NOBODY:
        changes["awake_until"] = now
    return bool(row.exclude(awaits=Table.Awaits.NOBODY).update(awaits=awaits, moved_at=now, **changes))


def clear_old_tables() -> None:
    now = timezone.now()
    Table.objects.filter(
        Q(user=None) | Q(moved_at__lt=now - KEPT), moved_at__lt=now - KEPT_FOR_VISITORS, awake_until__lt=now
    ).delete()
    DealerJob.objects.exclude(status=DealerJob.Status.RUNNING).filter(created_at__lt=now - IDLE).delete()


def close_tables_with(bots: QuerySet[Bot]) -> None:
    """For bots whose programs are erased."""
    seated = Q(first_bot__bot__in=bots) | Q(second_bot__bot__in=bots) | Q(third_bot__bot__in=bots)
    Table.objects.filter(seated).delete()
