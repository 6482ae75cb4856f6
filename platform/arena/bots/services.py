"""Changes to a bot: its name, description, whether it competes, and which version plays."""

import contextlib
from collections.abc import Callable, Iterator

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.bots import phrases
from arena.bots.access import visible_bot
from arena.bots.freezing import has_extension
from arena.bots.models import MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH, MAX_NOTE_LENGTH, Bot, BotEvent, Version
from arena.bots.versions import choose_version, has_room, lock_bot
from arena.jobs.broker import tick_soon
from arena.leagues.access import require_open
from arena.leagues.locking import lock_league
from arena.leagues.log import log_act
from arena.leagues.models import League
from arena.leagues.services import note_change
from arena.web.hooks import Hook
from arena.web.markup import tidy_markdown
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name, tidy_text

REFERENCES_CHANGED: Hook[Callable[[League], None]] = Hook()
"""Each callback runs, under the league's lock, when it has gained or lost a reference bot."""


def require_changeable(league: League, bot: Bot | None, uploader: User | None = None) -> None:
    """Refuses if a bot can't be changed or created now.

    An uploader with an extension is exempt from a freeze.
    """
    require_open(league)
    if league.uploads_frozen and not (uploader and has_extension(league, bot, uploader)):
        raise Refusal(_("The organisers have frozen this league, so its bots stay as they are."))
    if bot and bot.disqualified:
        raise Refusal(_("%(bot)s is disqualified. Talk to an organiser.") % {"bot": bot})


def require_room(league: League, owner: User | None) -> None:
    if not has_room(league, owner):
        raise TooMany(
            ngettext(
                "This league allows %(count)s bot for each person. Retire it to make room.",
                "This league allows %(count)s bots for each person. Retire one to make room.",
                league.most_bots,
            )
            % {"count": league.most_bots},
            "name",
        )


def lock_with_league(bot: Bot) -> None:
    """Locks a bot's league and then the bot, and reads both again.

    Names, room and teams are counted across a league's bots, so they change only under its lock.
    """
    league = lock_league(bot.league_id)
    lock_bot(bot.pk)
    bot.refresh_from_db()
    bot.league = league


@contextlib.contextmanager
def changing(user: User, bot: Bot) -> Iterator[None]:
    """Opens the transaction in which a person changes a bot. Check their right to do so inside it."""
    with transaction.atomic():
        lock_user(user)
        lock_with_league(bot)
        user.forget_roles()
        visible_bot(user, bot.pk)  # they may have been removed from the league meanwhile
        yield


@transaction.atomic
def activate(bot: Bot, number: int) -> None:
    lock_with_league(bot)
    require_changeable(bot.league, bot)
    version = bot.versions.filter(number=number, status=Version.Status.READY).first()
    if version is None:
        raise Refusal(
            _("%(bot)s has no version %(number)s that has passed its check.")
            % {"bot": bot, "number": number},
            "active_version",
        )
    Bot.objects.filter(pk=bot.pk).update(returning=False)
    choose_version(version)


@transaction.atomic
def rename(bot: Bot, name: str) -> None:
    """Renames a bot. Uploads go by name, so none of its owners may have another bot called that."""
    lock_with_league(bot)
    owners = User.objects.filter(Q(pk=bot.owner_id) | Q(pk__in=bot.teammates.values("pk")))
    require_changeable(bot.league, bot)
    bot.name = tidy_name(name, MAX_NAME_LENGTH)
    namesakes = bot.league.bots.filter(Q(owner__in=owners) | Q(teammates__in=owners), name=bot.name)
    if namesakes.exclude(pk=bot.pk).exists():
        message = _("You or a teammate already have a bot named %(name)s in this league.")
        raise Refusal(message % {"name": bot.name}, "name")
    bot.save(update_fields=["name", "search_text"])


@transaction.atomic
def set_retired(bot: Bot, retired: bool) -> None:
    lock_with_league(bot)
    require_changeable(bot.league, bot)
    if bot.retired and not retired:
        if bot.owner and not bot.owner.is_active:
            raise Refusal(_("Its owner's account is closed."))
        require_room(bot.league, bot.owner)
    record_retirement(bot, BotEvent.Kind.RETIRED if retired else BotEvent.Kind.RETURNED)


def record_retirement(bot: Bot, kind: BotEvent.Kind) -> None:
    """Retires, suspends or brings back a bot, with a line in its history. The caller holds its lock."""
    bot.history.create(kind=kind)
    _change(bot, retired=kind != BotEvent.Kind.RETURNED, returning=False)


@transaction.atomic
def set_disqualified(bot: Bot, disqualified: bool, by: User | None = None) -> None:
    """Disqualifies or reinstates it. The ratings are then fitted again, and its tournaments put it out."""
    if bot.owner_id is None:
        raise Refusal(_("A house bot can't be disqualified."))
    lock_with_league(bot)
    require_open(bot.league)
    if bot.disqualified == disqualified:
        return
    _change(bot, disqualified=disqualified, disqualified_by=by if disqualified else None)
    if disqualified:
        log_act(bot.league, by, phrases.BOT_DISQUALIFIED(bot=bot.name), about=bot.owner)
    else:
        log_act(bot.league, by, phrases.BOT_REINSTATED(bot=bot.name), about=bot.owner)


@transaction.atomic
def set_reference(by: User, bot: Bot, is_reference: bool) -> None:
    """Makes a bot of the staff's a reference, with a private source, or an ordinary bot again."""
    lock_with_league(bot)
    require_open(bot.league)
    if bot.is_reference == is_reference:
        return
    if is_reference:
        if not (bot.owner and all(map(bot.league.is_staffed_by, [bot.owner, *bot.teammates.all()]))):
            raise Refusal(_("Only a bot that belongs to the league's staff can be a reference."))
        _change(bot, is_reference=True, source_is_public=False)
        log_act(bot.league, by, phrases.MADE_REFERENCE_BOT(bot=bot.name))
    else:
        _change(bot, is_reference=False)
        log_act(bot.league, by, phrases.MADE_ORDINARY_BOT(bot=bot.name))
    bot.is_reference = is_reference
    for follow_up in REFERENCES_CHANGED:
        follow_up(bot.league)


def describe(bot: Bot, description: str) -> None:
    if description.strip():
        require_open(bot.league)  # an author can always take their words back
    Bot.objects.filter(pk=bot.pk).update(
        description=tidy_markdown(description, MAX_DESCRIPTION_LENGTH, "description")
    )


def tidy_note(note: str) -> str:
    return tidy_text(" ".join(note.split()), MAX_NOTE_LENGTH, "note")


def set_note(version: Version, note: str) -> None:
    require_open(version.bot.league)
    Version.objects.filter(pk=version.pk).update(note=tidy_note(note))


def set_source_public(bot: Bot, public: bool) -> None:
    if public:
        require_open(bot.league)  # an author can always take a source back
        if bot.is_reference:
            raise Refusal(_("A reference bot's source stays private."))
    Bot.objects.filter(pk=bot.pk).update(source_is_public=public)


@transaction.atomic
def _change(bot: Bot, **fields: object) -> None:
    Bot.objects.filter(pk=bot.pk).update(**fields)
    note_change(bot.league_id)
    tick_soon()
