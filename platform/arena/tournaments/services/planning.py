"""Creating a tournament, and changing it before its start. The form and the API both come here."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from itertools import pairwise
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.contests.selectors import page_for
from arena.jobs.broker import tick_soon
from arena.leagues.access import require_open, require_organiser
from arena.leagues.models import League
from arena.series.editing import Edit, set_page, start_series
from arena.series.locking import lock_for_a_new_series
from arena.series.models import MAX_NAME_LENGTH, Repeat
from arena.tournaments import phrases
from arena.tournaments.models import KIND, Tournament
from arena.tournaments.services.categories import tidy_categories
from arena.tournaments.services.entries import add_entries, remove_entries, reopen_entries, require_scheduled
from arena.tournaments.services.locking import lock_as_organiser
from arena.tournaments.services.notices import log, notify_owners, report_edit, times_of, withdrawal_text
from arena.tournaments.services.series import change_list
from arena.tournaments.services.series_settings import edit_series
from arena.web.refusal import Refusal, TooMany
from arena.web.text import tidy_name
from arena.web.times import instant
from arena.web.zones import zone_names
from tablic.tournament.formats import Format
from tablic.tournament.plan import MAX_ENTRANTS, most_swiss_rounds

MAX_UNFINISHED = 200
MAX_ROUND_TIMES = 64
_TIMES = ("starts_at", "deadline", "round_times")
_SCOPES = ("this_date_only", "later_dates_too")


def blank_tournament(league: League) -> Tournament:
    return Tournament(
        league=league,
        format=Format.ROUND_ROBIN,
        deals=league.seating.default_deals,
        target=league.target,
        move_ms=league.move_ms,
        bank_ms=league.bank_ms,
        hidden=league.leaderboard_hidden,
    )


@transaction.atomic
def create_tournament(user: User, league: League, given: Mapping[str, Any], leeway: timedelta) -> Tournament:
    """Schedules a tournament from the model's fields and `bots`. A start up to `leeway` ago means now."""
    require_organiser(user, league)
    league = League.objects.select_for_update(no_key=True).get(pk=league.pk)
    require_open(league)
    if league.tournaments.filter(status__in=Tournament.UNFINISHED).count() >= MAX_UNFINISHED:
        message = gettext("This league has %(most)s tournaments that have yet to end, the limit.")
        raise TooMany(message % {"most": MAX_UNFINISHED})
    tournament = blank_tournament(league)
    if given.get("top"):
        tournament.entry = Tournament.Admission.TOP
    elif given.get("bots"):
        tournament.entry = Tournament.Admission.LIST
    _store(user, tournament, given, leeway)
    log(tournament, phrases.TOURNAMENT_SCHEDULED(time=tournament.starts_at), user)
    return tournament


@transaction.atomic
def edit_tournament(user: User, tournament: Tournament, given: Mapping[str, Any], leeway: timedelta) -> None:
    """Changes it before its start.

    In a series the settings hold for every coming date unless `this_date_only` is given, and the times for
    this date unless `later_dates_too` is.
    """
    lock_for_a_new_series(tournament)
    tournament = lock_as_organiser(user, tournament)
    require_scheduled(tournament)
    before = times_of(tournament)
    tournament.edits += 1
    _store(user, tournament, given, leeway)
    report_edit(tournament, user, before)


def _store(user: User, tournament: Tournament, given: Mapping[str, Any], leeway: timedelta) -> None:
    settings = given.keys() - {"bots", *_SCOPES, *_TIMES}
    for name in settings:
        setattr(tournament, name, given[name])
    tournament.name = tidy_name(tournament.name, MAX_NAME_LENGTH)
    tidy_categories(tournament)
    drop_what_does_not_apply(tournament)
    _set_times(tournament, given, leeway)
    reopen_entries(tournament)
    tournament.save()
    added, removed = _set_list(tournament, given["bots"]) if "bots" in given else ([], [])
    _check_format(tournament)
    if tournament.series:
        scopes = {name: given.get(name, False) for name in _SCOPES}
        edit_series(tournament.series, tournament, Edit(user, settings, **scopes), added, removed)
    elif tournament.repeat != Repeat.NEVER:
        series = start_series(KIND, tournament)
        if (page := page_for(tournament)).pk:
            set_page(series, page)
        change_list(tournament, added=list(Bot.objects.filter(entries__tournament=tournament)))
    tick_soon()


def drop_what_does_not_apply(tournament: Tournament) -> None:
    """Resets the settings that the chosen format and way of entry don't use."""
    for name, unset in {"cycles": 1, "rounds": None, "playoff": None, "third_place": False}.items():
        if name not in tournament.system.options:
            setattr(tournament, name, unset)
    if not tournament.has_knockout:
        tournament.third_place = False
    if tournament.entry != Tournament.Admission.TOP:
        tournament.top = None


def _set_times(tournament: Tournament, given: Mapping[str, Any], leeway: timedelta) -> None:
    zone, now = tournament.zone, timezone.now()
    if zone not in zone_names():
        raise Refusal(gettext("That is not a time zone. Name one like Europe/Belgrade."), "zone")
    closes_at_start = tournament.deadline == tournament.starts_at
    start = instant(given["starts_at"], zone, "starts_at") if "starts_at" in given else tournament.starts_at
    if start != tournament.starts_at:
        if start < now - leeway:
            raise Refusal(gettext("That time has passed. Check the date and the time zone."), "starts_at")
        tournament.starts_at = max(start, now)
    if given.get("deadline"):
        deadline = instant(given["deadline"], zone, "deadline")
        if deadline != tournament.deadline and deadline < now - leeway:
            raise Refusal(gettext("That time has passed. Check the date and the time zone."), "deadline")
        tournament.deadline = deadline
    elif closes_at_start or "deadline" in given:
        tournament.deadline = tournament.starts_at
    if tournament.deadline > tournament.starts_at:
        raise Refusal(gettext("The deadline can't be after the start."), "deadline")
    if len(given.get("round_times", ())) > MAX_ROUND_TIMES:
        raise Refusal(gettext("Give %(most)s times at most.") % {"most": MAX_ROUND_TIMES}, "round_times")
    if "round_times" in given:
        tournament.round_times = [
            instant(each, zone, "round_times").isoformat() for each in given["round_times"]
        ]
    if any(early >= late for early, late in pairwise([tournament.starts_at, *tournament.later_round_times])):
        message = gettext("Each round must start after the one before it. The first time is round 2's.")
        raise Refusal(message, "round_times")


def _set_list(tournament: Tournament, bots: Sequence[Bot]) -> tuple[list[Bot], list[Bot]]:
    """Replaces the tournament's entries with these bots. Returns the bots added and the bots removed."""
    entered, wanted = set(Bot.objects.filter(entries__tournament=tournament)), dict.fromkeys(bots)
    added, removed = [bot for bot in wanted if bot not in entered], list(entered - wanted.keys())
    remove_entries(tournament, removed)
    add_entries(tournament, added, "bots")
    texts = [(bot, withdrawal_text(bot, bot.name)) for bot in removed]
    notify_owners(tournament, texts, lasting=True)
    return added, removed


def _check_format(tournament: Tournament) -> None:
    plan = tournament.plan_for(MAX_ENTRANTS)
    if not plan.suits_its_sides:
        message = gettext("Three or four single players can play only a round robin, with no playoff.")
        raise Refusal(message, "format" if plan.sides > plan.system.most_sides else "playoff")
    if tournament.entry == Tournament.Admission.TOP and not tournament.top:
        raise Refusal(gettext("Say how many of the best bots enter."), "top")
    field = (tournament.top or 0) + tournament.entries.filter(automatic=False).count()
    if tournament.entry == Tournament.Admission.SIGN_UP or field < 2:
        field = MAX_ENTRANTS
    if (tournament.rounds or 0) > most_swiss_rounds(field):
        message = gettext("A field of %(field)s allows no more rounds than %(most)s, as no pair meets twice.")
        raise Refusal(message % {"field": field, "most": most_swiss_rounds(field)}, "rounds")
    if (tournament.playoff or 0) > field:
        message = gettext("The playoff can't be larger than the field, which is %(field)s.")
        raise Refusal(message % {"field": field}, "playoff")
