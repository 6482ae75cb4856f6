"""Whether a bot competes, and with which version."""

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arena.accounts.models import User
from arena.accounts.services import lock_user
from arena.bots.copies import mark_copies
from arena.bots.models import LONGEST_DESCRIPTION, LONGEST_NAME, LONGEST_NOTE, Bot, Version
from arena.bots.versions import choose_version, has_room
from arena.jobs.broker import tick_soon
from arena.leagues.access import require_open
from arena.leagues.models import League
from arena.leagues.services import note_change
from arena.leagues.staff_log import log_act
from arena.translation.phrases import phrase
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name, tidy_text


def require_changeable(league: League, bot: Bot | None) -> None:
    require_open(league)
    if league.uploads_frozen:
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


@transaction.atomic
def activate(bot: Bot, number: int) -> None:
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
    require_changeable(bot.league, bot)
    bot.name = tidy_name(name, LONGEST_NAME)
    owners = User.objects.filter(Q(pk=bot.owner_id) | Q(pk__in=bot.teammates.all())).order_by("pk")
    for owner in owners:
        lock_user(owner)
    namesakes = bot.league.bots.filter(Q(owner__in=owners) | Q(teammates__in=owners), name=bot.name)
    if namesakes.exclude(pk=bot.pk).exists():
        message = _("You or a teammate already have a bot named %(name)s in this league.")
        raise Refusal(message % {"name": bot.name}, "name")
    bot.save(update_fields=["name", "search_text"])


def set_retired(bot: Bot, retired: bool) -> None:
    require_changeable(bot.league, bot)
    if bot.retired and not retired:
        require_room(bot.league, bot.owner)
    _change(bot, retired=retired, returning=False)


def set_disqualified(bot: Bot, disqualified: bool, by: User | None = None) -> None:
    """Disqualifies or reinstates it. The ratings are then fitted again, and its tournaments put it out."""
    if bot.owner_id is None:
        raise Refusal(_("A house bot can't be disqualified."))
    require_open(bot.league)
    _change(bot, disqualified=disqualified, disqualified_by=by if disqualified else None)
    if disqualified:
        log_act(bot.league, by, phrase("Disqualified the bot %(bot)s.", bot=bot.name), about=bot.owner)
    else:
        log_act(bot.league, by, phrase("Reinstated the bot %(bot)s.", bot=bot.name), about=bot.owner)


def set_reference(by: User, bot: Bot, is_reference: bool) -> None:
    """Makes a bot of the staff's a reference, with a private source, or an ordinary bot again."""
    require_open(bot.league)
    if bot.is_reference == is_reference:
        return
    if is_reference:
        if not (bot.owner and all(map(bot.league.is_staffed_by, [bot.owner, *bot.teammates.all()]))):
            raise Refusal(_("Only a bot that belongs to the league's staff can be a reference."))
        _change(bot, is_reference=True, source_is_public=False)
        log_act(bot.league, by, phrase("Made %(bot)s a reference bot.", bot=bot.name))
    else:
        _change(bot, is_reference=False)
        log_act(bot.league, by, phrase("Made %(bot)s an ordinary bot.", bot=bot.name))
    bot.is_reference = is_reference
    mark_copies(bot.league)


def describe(bot: Bot, description: str) -> None:
    if description.strip():
        require_open(bot.league)  # an author can always take their words back
    Bot.objects.filter(pk=bot.pk).update(
        description=tidy_text(description, LONGEST_DESCRIPTION, "description")
    )


def set_note(version: Version, note: str) -> None:
    require_open(version.bot.league)
    Version.objects.filter(pk=version.pk).update(note=tidy_text(" ".join(note.split()), LONGEST_NOTE, "note"))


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
