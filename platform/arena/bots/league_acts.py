"""What happens to bots when a league is copied, or a member is removed from it."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.house import add_house_bots
from arena.bots.models import Bot, BotEvent, Version
from arena.bots.services import record_retirement
from arena.bots.teams import leave_teams, next_owner
from arena.bots.versions import add_version, choose_version
from arena.leagues.managing.copying import LeagueCopy
from arena.leagues.models import League


def copy_house_and_reference_bots(copy: LeagueCopy) -> None:
    add_house_bots(copy.new)
    house = {bot.name: bot for bot in copy.new.bots.all()}
    for bot in copy.old.bots.filter(owner=None, name__in=house):
        copy.counterparts[bot] = house[bot.name]
    for bot in copy.old.bots.filter(is_reference=True, active_version__isnull=False):
        copy.counterparts[bot] = _copy_reference(bot, copy.new, copy.by)


def _copy_reference(old: Bot, league: League, owner: User) -> Bot:
    assert old.active_version
    is_taken = league.bots.filter(owner=owner, name=old.name).exists()
    name = f"{old.name[:28]} {old.pk}" if is_taken else old.name
    bot = Bot.objects.create(league=league, owner=owner, name=name, is_reference=True, retired=old.retired)
    version = add_version(bot, old.active_version.source)
    version.built, version.status = old.active_version.built, Version.Status.READY
    version.save()
    choose_version(version)
    return bot


def release_bots(organiser: User, league: League, member: User) -> None:
    """Passes a removed member's team bots to their teammates, and retires the rest."""
    for bot in leave_teams(member, league.bots.all()):
        if not bot.retired:
            record_retirement(bot, BotEvent.Kind.RETIRED)


def effects_on_bots(league: League, member: User) -> Iterator[str]:
    for bot in league.bots.filter(owner=member):
        if heir := next_owner(bot):
            yield _("The team's bot %(bot)s passes to %(name)s.") % {"bot": bot, "name": heir.username}
        elif not bot.retired:
            yield _("The bot %(bot)s is retired. Its results still count.") % {"bot": bot}
    for bot in league.bots.filter(teammates=member):
        yield _("They leave the team of %(bot)s (%(owner)s).") % {"bot": bot, "owner": bot.shown_owner}
