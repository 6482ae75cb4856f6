"""Prize categories, guests, and seeding by hand."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.jobs.broker import tick_soon
from arena.leagues.access import require_open
from arena.tournaments import phrases
from arena.tournaments.models import Entry, Tournament
from arena.tournaments.services.entries import entry_of, require_scheduled
from arena.tournaments.services.locking import lock, lock_as_organiser, note_change
from arena.tournaments.services.notices import log
from arena.tournaments.services.series import MarksChange, change_marks
from arena.web.refusal import Refusal
from arena.web.text import tidy_name

MAX_CATEGORIES, MAX_CATEGORY_LENGTH = 10, 40


def tidy_categories(tournament: Tournament) -> None:
    """Tidies the names of an unsaved tournament's categories, or refuses them."""
    seen: set[str] = set()
    for field in ("categories", "given_categories"):
        try:
            names = [tidy_name(name, MAX_CATEGORY_LENGTH) for name in getattr(tournament, field)]
        except Refusal as refusal:
            raise Refusal(str(refusal), field) from None
        for name in names:
            if name.casefold() in seen:
                raise Refusal(gettext("The category %(name)s is given twice.") % {"name": name}, field)
            seen.add(name.casefold())
        if len(seen) > MAX_CATEGORIES:
            message = gettext("A tournament takes %(most)s categories at most.")
            raise Refusal(message % {"most": MAX_CATEGORIES}, field)
        setattr(tournament, field, names)


@transaction.atomic
def change_entries(user: User, tournament: Tournament, changes: Mapping[int, Mapping[str, Any]]) -> None:
    """Sets the `categories`, `is_guest` and `hand_seed` of entries, which go by their bots' ids.

    Organisers may set all three. Until the start, owners may choose among the open categories.
    """
    tournament = lock(tournament.pk)
    require_open(tournament.league)
    organising, is_reseeded, has_changed = tournament.league.is_organised_by(user), False, False
    for bot_id, given in changes.items():
        entry = entry_of(tournament, bot_id)
        if not (organising or (entry.bot.is_owned_by(user) and given.keys() <= {"categories"})):
            raise PermissionDenied(gettext("Only this league's organisers can do that."))
        has_changed |= _set_marks(user, entry, given, organising=organising)
        if given.get("hand_seed", entry.hand_seed) != entry.hand_seed:
            require_scheduled(tournament)
            entry.hand_seed, is_reseeded, has_changed = given["hand_seed"], True, True
            entry.save(update_fields=["hand_seed"])
    if is_reseeded:
        _require_distinct_seeds(tournament)
        log(tournament, phrases.SEEDED_BY_HAND(), user)
    if has_changed:
        note_change(tournament)
    if has_changed and tournament.is_finished:
        Tournament.objects.filter(pk=tournament.pk).update(needs_publishing=True)
        tick_soon()


@transaction.atomic
def choose_open_categories(user: User, tournament: Tournament, bot_id: int, names: Sequence[str]) -> None:
    """Sets which of the open categories an entry is in. It keeps those that were given to it."""
    tournament = lock(tournament.pk)
    held = entry_of(tournament, bot_id).current_categories
    given = [each for each in held if each in tournament.given_categories]
    change_entries(user, tournament, {bot_id: {"categories": [*names, *given]}})


@transaction.atomic
def seed_by_hand(user: User, tournament: Tournament, bot_ids: Sequence[int]) -> None:
    """Gives these bots the first seeds, in order. The others are seeded by the leaderboard."""
    tournament = lock_as_organiser(user, tournament)
    require_scheduled(tournament)
    if len(set(bot_ids)) < len(bot_ids):
        raise Refusal(gettext("Name each bot once."), "bots")
    seeds: dict[int, int | None] = dict.fromkeys(
        tournament.entries.exclude(hand_seed=None).values_list("bot", flat=True)
    )
    seeds |= {bot_id: seed for seed, bot_id in enumerate(bot_ids, 1)}
    change_entries(user, tournament, {bot_id: {"hand_seed": seed} for bot_id, seed in seeds.items()})


def _set_marks(user: User, entry: Entry, given: Mapping[str, Any], *, organising: bool) -> bool:
    """Sets an entry's categories and guest mark. Returns whether either has changed."""
    tournament, held = entry.tournament, set(entry.current_categories)
    wanted = _allowed(entry, given["categories"], organising=organising) if "categories" in given else held
    is_switched = given.get("is_guest", entry.is_guest) != entry.is_guest
    if wanted == held and not is_switched:
        return False
    if is_switched and tournament.status not in Tournament.UNFINISHED:
        raise Refusal(gettext("The tournament has ended, so its guests can no longer change."), "guest")
    is_guest = given["is_guest"] if is_switched else None
    change_marks(entry, MarksChange(organising, is_guest, added=wanted - held, removed=held - wanted))
    if organising and wanted != held:  # members can't flood the log
        names = ", ".join(entry.current_categories)
        phrase = phrases.CATEGORIES_SET if names else phrases.CATEGORIES_CLEARED
        log(tournament, phrase(bot=entry.name, names=names), user, bot=entry.bot)
    if is_switched:
        phrase = phrases.MADE_GUEST if entry.is_guest else phrases.MADE_COMPETITOR
        log(tournament, phrase(bot=entry.name), user, bot=entry.bot)
    return True


def _allowed(entry: Entry, wanted: Sequence[str], *, organising: bool) -> set[str]:
    """Returns the categories that the entry is to be in, or refuses them. Owners keep the given ones."""
    tournament, held = entry.tournament, set(entry.current_categories)
    if unknown := [name for name in wanted if name not in tournament.all_categories]:
        message = gettext("This tournament has no category %(name)s.")
        raise Refusal(message % {"name": f"{unknown[0]:.60}"}, "categories")
    if organising:
        return set(wanted)
    require_scheduled(tournament)
    if given := set(wanted).intersection(tournament.given_categories) - held:
        message = gettext("Only the organisers can give the category %(name)s.")
        raise Refusal(message % {"name": min(given)}, "categories")
    return set(wanted) | held.intersection(tournament.given_categories)


def _require_distinct_seeds(tournament: Tournament) -> None:
    seeds = list(tournament.entries.exclude(hand_seed=None).values_list("hand_seed", flat=True))
    if repeated := [seed for seed in seeds if seeds.count(seed) > 1]:
        raise Refusal(
            gettext("Two bots can't both have seed %(number)s.") % {"number": repeated[0]}, "hand_seed"
        )
