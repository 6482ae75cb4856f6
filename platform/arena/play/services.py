"""Starting a person's game, and adding decisions to it."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Concat
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.bots.models import Bot
from arena.play.access import Person, games_of_person
from arena.play.models import DealerJob, HumanGame, as_line
from arena.play.places import IDLE, call_dealer, has_room
from arena.web.refusal import TooMany
from tablic.errors import OutOfTurn
from tablic.referee.decisions import Decision, make

MAX_OPEN_GAMES = 3
MAX_FINISHED_GAMES = 20
KEPT = timedelta(days=30)
KEPT_FOR_VISITORS = timedelta(days=7)


@transaction.atomic
def start_game(person: Person, bots: Sequence[Bot], *, teams: bool, seat: int, target: int) -> HumanGame:
    """Starts a game with bots of one league, given in the order of play after the person. Raises TooMany."""
    if not settings.MAX_TABLES:
        raise TooMany(_("This site has no tables for people to play at."))
    is_full = not has_room(for_visitor=person.user is None)
    if games_of_person(person).exclude(awaits=HumanGame.Awaits.NOBODY).count() >= MAX_OPEN_GAMES:
        message = _("You can have %(most)s open tables. Finish or leave one of yours first.")
        raise TooMany(message % {"most": MAX_OPEN_GAMES})
    if is_full:
        raise TooMany(_("All of the site's tables are taken. Try again in a few minutes."))
    finished = games_of_person(person).filter(awaits=HumanGame.Awaits.NOBODY).values_list("pk", flat=True)
    HumanGame.objects.filter(pk__in=list(finished[MAX_FINISHED_GAMES:])).delete()
    league, versions = bots[0].league, [bot.active_version for bot in bots]
    human_game = HumanGame.objects.create(
        league=league,
        user=person.user,
        visitor_secret="" if person.user else person.secret,
        **dict(zip(("first_bot", "second_bot", "third_bot"), versions, strict=False)),
        teams=teams,
        seat=seat,
        rules_json=league.rules_json,
        target=target,
        awaits=HumanGame.Awaits.BOT if seat else HumanGame.Awaits.PERSON,
        awake_until=timezone.now() + IDLE,
    )
    call_dealer(human_game)
    return human_game


def decide(human_game: HumanGame, step: int, decision: Decision) -> None:
    """Applies the person's decision, if the game is still at `step`. Raises IllegalMove."""
    if (human_game.step, human_game.awaits) != (step, HumanGame.Awaits.PERSON):
        raise OutOfTurn
    game = human_game.game()
    make(game, decision)
    awaits = human_game.who_decides(game)
    if not add_decision(HumanGame.objects.filter(pk=human_game.pk), step, decision, awaits):
        raise OutOfTurn
    human_game.decisions += as_line(decision)
    human_game.step, human_game.awaits = step + 1, awaits


def add_decision(row: QuerySet[HumanGame], step: int, decision: Decision, awaits: HumanGame.Awaits) -> bool:
    """Stores a decision. Returns False if the game is past `step`, so a repeated request counts once."""
    added = Concat(F("decisions"), Value(as_line(decision)), output_field=HumanGame.decisions.field)
    return _change(row.filter(step=step), awaits, decisions=added, step=step + 1)


def end_by_fault(row: QuerySet[HumanGame], fault: Mapping[str, object]) -> None:
    _change(row, HumanGame.Awaits.NOBODY, fault=fault)


def _change(row: QuerySet[HumanGame], awaits: HumanGame.Awaits, **changes: object) -> bool:
    now = timezone.now()
    if awaits == HumanGame.Awaits.NOBODY:
        changes["awake_until"] = now
    return bool(row.exclude(awaits=HumanGame.Awaits.NOBODY).update(awaits=awaits, moved_at=now, **changes))


def clear_old_games() -> None:
    now = timezone.now()
    HumanGame.objects.filter(
        Q(user=None) | Q(moved_at__lt=now - KEPT), moved_at__lt=now - KEPT_FOR_VISITORS, awake_until__lt=now
    ).delete()
    DealerJob.objects.exclude(status=DealerJob.Status.RUNNING).filter(created_at__lt=now - IDLE).delete()


def close_games_with(bots: QuerySet[Bot]) -> None:
    """Deletes the games of bots whose programs are being erased."""
    seated = Q(first_bot__bot__in=bots) | Q(second_bot__bot__in=bots) | Q(third_bot__bot__in=bots)
    HumanGame.objects.filter(seated).delete()
