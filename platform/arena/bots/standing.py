"""Whether a bot competes, and with which version."""

from django.db import transaction

from arena.accounts.models import User
from arena.bots.models import Bot, Version
from arena.bots.versions import choose_version
from arena.jobs.broker import wake_worker
from arena.leagues.models import League
from arena.leagues.services import note_change
from arena.web.refusal import Refusal, TooMany


def require_changeable(league: League, bot: Bot | None) -> None:
    if league.uploads_frozen:
        raise Refusal("The organisers have frozen this league, so its bots stay as they are.")
    if bot and bot.disqualified:
        raise Refusal(f"{bot} is disqualified. Talk to an organiser.")


def require_room(league: League, owner: User | None) -> None:
    if league.bots.filter(owner=owner, retired=False).count() >= league.most_bots:
        raise TooMany(
            f"This league allows {league.most_bots} bots for each person. Retire one to make room.",
            "name",
        )


@transaction.atomic
def activate(bot: Bot, number: int) -> None:
    require_changeable(bot.league, bot)
    version = bot.versions.filter(number=number, status=Version.Status.READY).first()
    if version is None:
        raise Refusal(f"{bot} has no version {number} that has passed its check.", "active_version")
    choose_version(version)


def set_retired(bot: Bot, retired: bool) -> None:
    require_changeable(bot.league, bot)
    if bot.retired and not retired:
        require_room(bot.league, bot.owner)
    _change(bot, retired=retired)


def set_disqualified(bot: Bot, disqualified: bool) -> None:
    """The ratings are then fitted again without its results."""
    if bot.owner_id is None:
        raise Refusal("A house bot can't be disqualified.")
    _change(bot, disqualified=disqualified)


def set_source_public(bot: Bot, public: bool) -> None:
    Bot.objects.filter(pk=bot.pk).update(source_is_public=public)


@transaction.atomic
def _change(bot: Bot, **fields: bool) -> None:
    Bot.objects.filter(pk=bot.pk).update(**fields)
    note_change(bot.league_id)
    wake_worker()
