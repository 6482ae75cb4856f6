"""What happens to evenings when a league is archived, copied or deleted, or an account or a bot goes."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import DELETED_PREFIX, User
from arena.bots.models import Version
from arena.evenings import phrases
from arena.evenings.access import lock_evening
from arena.evenings.closing import close
from arena.evenings.models import KIND, Attendee, BotDeal, Evening
from arena.evenings.opponents import give_to_stand_in
from arena.evenings.planning import create_evening
from arena.leagues.managing.copying import LeagueCopy
from arena.leagues.models import League
from arena.play.seating import stand_in
from arena.series.locking import lock_dates, lock_every_series
from arena.series.models import Series
from arena.series.selectors import usual_times
from arena.web.refusal import Refusal
from arena.web.times import local_time, nearest_instant


def require_all_closed(by: User | None, league: League) -> None:
    """Refuses to archive a league with an evening to come, and closes its deal of the day."""
    lock_every_series(league)
    for evening in league.evenings.filter(status__in=Evening.UNFINISHED):
        if evening.series and not evening.series.ended_at:  # cancelling a date would only bring the next
            raise Refusal(_("The evening %(name)s repeats. End its series first.") % {"name": evening})
        if not evening.day:
            raise Refusal(_("The evening %(name)s has not closed. Close or cancel it.") % {"name": evening})
        close(lock_evening(evening.pk))


def lock_evenings(league: League) -> None:
    lock_every_series(league)
    lock_dates(league.evenings.all())


def cancel_unfinished(league: League) -> None:
    lock_evenings(league)  # one that has closed still changes notices, which are deleted next
    league.evenings.filter(status__in=Evening.UNFINISHED).update(status=Evening.Status.CANCELLED)
    BotDeal.objects.filter(attendee__evening__league=league).delete()


def copy_coming_evenings(copy: LeagueCopy) -> None:
    """Copies the evenings whose shifted dates are in the future, and lists the others as left out."""
    series_copied, left_out = set(), []
    for each in (
        copy.old.evenings.filter(day=None).exclude(status=Evening.Status.CANCELLED).order_by("starts_at")
    ):
        if each.series_id in series_copied:
            continue
        settings = (each.series or each).shared_settings
        opponent = copy.counterparts.get(Version.objects.get(pk=settings["version_id"]).bot)
        planned = [each.starts_at, each.planned_close or each.closes_at]
        # One date of a series may have been moved.
        old_times = usual_times(each.series, each.date_number)[1:] if each.series else planned
        opens, closes = (
            nearest_instant(local_time(at, each.zone) + copy.shift, each.zone) for at in old_times
        )
        if opponent is None or opens <= timezone.now() or closes <= opens:
            left_out.append(each)
            continue
        opponent.refresh_from_db()
        times = {"opens_at": opens, "closes_at": closes, "zone": each.zone, "repeat": each.repeat}
        create_evening(copy.by, copy.new, settings | times | {"version_id": opponent.active_version_id})
        if each.series_id:
            series_copied.add(each.series_id)
    copy.left_out.extend(each.name for each in left_out if each.series_id not in series_copied)


def lock_evenings_of(user: User) -> None:
    """Locks the evenings that an account's deletion changes: those that it plays, and those of its bots."""
    attended = Q(pk__in=Attendee.objects.filter(user=user).values("evening"))
    own_versions = list(Version.objects.filter(bot__owner=user).values_list("pk", flat=True))
    lock_dates(Evening.objects.filter(attended | _is_against(own_versions)))


def _is_against(version_ids: list[int]) -> Q:
    """Matches the evenings whose opponent, or whose series' opponent, is one of these versions."""
    series = Series.objects.filter(kind=KIND, settings__version_id__in=version_ids)
    return Q(version__in=version_ids) | Q(series__in=series)


def forget_attendance(user: User) -> None:
    """Takes a deleted account out of the evenings that have not closed. Elsewhere it only loses its name."""
    Attendee.objects.filter(user=user).exclude(
        evening__status=Evening.Status.CLOSED, evening__day=None
    ).delete()


def is_being_played(version: Version) -> bool:
    jobs = BotDeal.objects.filter(Q(attendee__version=version) | Q(attendee__evening__version=version))
    is_opponent = Evening.objects.filter(version=version, status=Evening.Status.OPEN).exists()
    return is_opponent or jobs.filter(status__in=BotDeal.UNFINISHED).exists()


def replace_deleted_opponents() -> None:
    """Takes deleted accounts' bots out of the coming evenings, also while an open one still plays them.

    Otherwise a series that always has an open date would keep their source for good.
    """
    coming = Evening.objects.filter(status=Evening.Status.SCHEDULED).values("version")
    is_deleted = Q(bot__owner__is_active=False, bot__owner__username__startswith=DELETED_PREFIX)
    for version in Version.objects.filter(is_deleted, pk__in=coming, bot__teammates=None):
        replace_opponent(version)


@transaction.atomic
def replace_opponent(version: Version) -> None:
    """Gives the coming evenings against a deleted account's version to a house bot."""
    league = version.bot.league
    lock_dates(league.evenings.filter(_is_against([version.pk])))
    coming = league.evenings.filter(
        Q(status=Evening.Status.SCHEDULED) | Q(starts_at__gt=timezone.now()), version=version
    )
    for series in league.series.filter(kind=KIND, settings__version_id=version.pk):
        series.settings["version_id"] = stand_in(league).pk
        series.save(update_fields=["settings"])
    for evening in coming:
        give_to_stand_in(evening, phrases.OPPONENT_REPLACED)
