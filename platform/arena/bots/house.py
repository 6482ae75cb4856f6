"""Puts the house bots in a league, and keeps them current."""

from collections.abc import Collection

from django.db import transaction

from arena.accounts.models import User
from arena.bots.models import Bot, StoredProgram, Version
from arena.bots.store import store_program
from arena.bots.versions import add_version, choose_version
from arena.leagues.models import League
from arena.leagues.services import change_league, note_change
from tablic.house import HOUSE_BOTS, HOUSE_VERSIONS, house_program


def add_house_bots(league: League) -> None:
    names = [name for name in HOUSE_BOTS if name not in league.house_bots_left_out]
    _add_bots(league, {name: store_program(house_program(name, thrifty=True)) for name in names})


def choose_house_bots(by: User, league: League, names: Collection[str]) -> None:
    """Adds these house bots to a league and retires the others, whose results still count."""
    change_league(by, league, {"house_bots": names})
    add_house_bots(league)
    with transaction.atomic():
        house = league.bots.filter(owner=None)
        house.filter(name__in=names).update(retired=False)
        house.exclude(name__in=names).update(retired=True)
        note_change(league.pk)


@transaction.atomic
def _add_bots(league: League, sources: dict[str, StoredProgram]) -> None:
    for name, source in sources.items():
        bot, _ = Bot.objects.get_or_create(
            league=league, owner=None, name=name, defaults={"source_is_public": True}
        )
        number = HOUSE_VERSIONS[name]
        # A house bot plays the same under one number, so its version and rating stay when only its files
        # change.
        version = bot.versions.filter(house_number=number).first() or add_version(bot, source)
        if version == bot.active_version and version.source == source:
            continue
        version.house_number = number
        version.source, version.built, version.status = source, source, Version.Status.READY
        version.save()
        choose_version(version)
