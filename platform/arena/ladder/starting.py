"""Gives a new league its house bots and its ladder."""

from django.db import transaction
from django.db.models import QuerySet

from arena.bots.house import add_house_bots
from arena.jobs.steps import Moment
from arena.ladder.models import Ladder
from arena.leagues.models import League


def leagues_without_a_ladder(now: Moment) -> QuerySet[League]:
    return League.objects.filter(ladder=None, archived_at=None)


@transaction.atomic
def start_ladder(league: League) -> None:
    League.objects.select_for_update(no_key=True).get(pk=league.pk)
    add_house_bots(league)
    Ladder.objects.get_or_create(league=league)
