"""Puts the house bots in a league, and keeps them current."""

from django.db import transaction

from arena.bots.models import Bot, StoredProgram, Version
from arena.bots.store import store_program
from arena.bots.versions import add_version, choose_version
from arena.leagues.models import League
from tablic.house import HOUSE_BOTS, house_program


def add_house_bots(league: League) -> None:
    _add_bots(league, {name: store_program(house_program(name, thrifty=True)) for name in HOUSE_BOTS})


@transaction.atomic
def _add_bots(league: League, sources: dict[str, StoredProgram]) -> None:
    for name, source in sources.items():
        bot, _ = Bot.objects.get_or_create(
            league=league, owner=None, name=name, defaults={"source_is_public": True}
        )
        if bot.active_version and bot.active_version.source == source:
            continue
        # The anchor's play never changes, so a change to its text keeps the version that the scale hangs on.
        kept = bot.active_version if bot.is_anchor else bot.versions.filter(source=source).first()
        version = kept or add_version(bot, source)
        version.source, version.built, version.status = source, source, Version.Status.READY
        version.save()
        choose_version(version)
