"""Starts a tournament, which fixes its entrants, their versions and the seeding."""

import math
from collections.abc import Mapping, Sequence
from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from arena.bots.deadlines import Receipt, wait_for_uploads
from arena.bots.models import Bot, Check
from arena.bots.ownership import retired_at
from arena.ladder.models import Rating
from arena.matches.models import Batch, Match
from arena.series.scheduling import schedule_next
from arena.tournaments import phrases
from arena.tournaments.models import Entry, Tournament
from arena.tournaments.running.ending import call_off
from arena.tournaments.running.events import announce_start
from arena.tournaments.selectors.receipts import receipts
from arena.tournaments.services.entries import close_entries, save_entries
from arena.tournaments.services.locking import Snapshot
from arena.tournaments.services.notices import dismiss_outdated_notices, log, notify_organisers, notify_owners
from arena.tournaments.services.skip_notices import update_skip_notices
from arena.translation.phrases import Phrase

_SOON = timedelta(minutes=10)


def checks_that_a_start_waits_for() -> QuerySet[Check]:
    starting = Entry.objects.filter(
        tournament__status=Tournament.Status.SCHEDULED, tournament__starts_at__lt=Now() + _SOON
    )
    return Check.objects.filter(version__bot__in=starting.values("bot"))


def start_if_due(snapshot: Snapshot) -> None:
    """Closes the entries and starts, when each is due.

    It waits for extended deadlines and for checks of timely uploads.
    """
    tournament, now = snapshot.tournament, timezone.now()
    if not tournament.entries_closed and tournament.deadline <= now:
        with snapshot.locked() as tournament:
            close_entries(tournament)
            snapshot = Snapshot(tournament)
    if tournament.expected_start > now:
        return
    wait_for_uploads(tournament.entries.values_list("bot", flat=True))
    entries = list(tournament.entries.select_related("bot").order_by("id"))
    found = receipts([each for each in entries if not (each.bot.retired or each.bot.disqualified)])
    if any(receipt.is_being_checked for receipt in found.values()) or any(map(_may_return, entries)):
        return
    field = [entry for entry in entries if entry.bot_id in found]
    for entry in field:
        entry.version = found[entry.bot_id].version
        entry.name_at_start, entry.owner_at_start_id = entry.bot.name, entry.bot.owner_id
    _set_seeding(field)
    least = tournament.league.seating.sides
    with snapshot.locked() as tournament:
        _leave_out(tournament, [entry for entry in entries if entry.bot_id not in found])
        if len(field) >= least:
            _begin(tournament, field, found)
            if tournament.series:
                schedule_next(tournament.series.pk)
                update_skip_notices(tournament.series)
            announce_start(tournament)
            return
        why = phrases.TOO_FEW_ENTRANTS(field=len(field), least=least)
        call_off(tournament, why)
        notify_organisers(tournament, phrases.TOURNAMENT_CANCELLED(why=why))


def _may_return(entry: Entry) -> bool:
    """Says whether the entry's bot is retired, but will return if an upload that arrived in time passes its
    check.
    """
    return entry.bot.retired and entry.bot.returning and not retired_at([entry.bot_id], entry.deadline)


def _leave_out(tournament: Tournament, entries: Sequence[Entry]) -> None:
    texts = [(entry.bot, _why_left_out(entry.bot)) for entry in entries]
    for bot, text in texts:
        log(tournament, text, bot=bot)
    notify_owners(tournament, texts, lasting=True)
    Entry.objects.filter(pk__in=[entry.pk for entry in entries]).update(state=Entry.State.LEFT_OUT)


def _why_left_out(bot: Bot) -> Phrase:
    if bot.retired or bot.disqualified:
        return phrases.LEFT_OUT_AS_INACTIVE(bot=bot.name)
    return phrases.LEFT_OUT_WITHOUT_VERSION(bot=bot.name)


def _begin(tournament: Tournament, field: list[Entry], found: Mapping[int, Receipt]) -> None:
    save_entries(field, ["version", "seeding_rank", "name_at_start", "owner_at_start"])
    tournament.status, tournament.size = Tournament.Status.RUNNING, len(field)
    tournament.started_at = timezone.now()
    tournament.batch = Batch.objects.create(league=tournament.league, kind=Match.Kind.TOURNAMENT)
    tournament.save()
    log(tournament, phrases.TOURNAMENT_STARTED(field=len(field)))
    plan = tournament.plan
    if plan.swiss_rounds < (tournament.rounds or 0):
        cut = phrases.ROUNDS_CUT(
            asked=tournament.rounds,
            left=plan.swiss_rounds,
        )
        log(tournament, cut)
    if plan.playoff < (tournament.playoff or 0):
        log(tournament, phrases.ALL_REACH_PLAYOFF())
    dismiss_outdated_notices(tournament)
    _close_applications(tournament)
    notify_owners(
        tournament,
        [(each.bot, phrases.STARTED_WITH_YOUR_BOT(receipt=found[each.bot_id].words)) for each in field],
    )


def _close_applications(tournament: Tournament) -> None:
    for page in tournament.pages.all():
        texts = [(bot, phrases.STARTED_WITHOUT_APPLICANT(bot=bot.name)) for bot in page.waiting_bots()]
        notify_owners(tournament, texts, lasting=True)
        page.close_applications()


def _set_seeding(field: list[Entry]) -> None:
    """Ranks the field as the leaderboard does, around the seeds that were set by hand.

    A version with no games of its own comes last.
    """
    ratings = Rating.objects.in_bulk([entry.version_id for entry in field])

    def strength(entry: Entry) -> tuple[bool, bool, float]:
        rating = ratings.get(entry.version_id or 0)
        return (not rating.provisional, rating.games > 0, rating.low) if rating else (False, False, -math.inf)

    order = sorted((entry for entry in field if not entry.hand_seed), key=strength, reverse=True)
    for entry in sorted((entry for entry in field if entry.hand_seed), key=lambda each: each.hand_seed or 0):
        order.insert((entry.hand_seed or 0) - 1, entry)
    for rank, entry in enumerate(order, 1):
        entry.seeding_rank = rank
