"""The deal of the day: a public league's evening of one deal, which is made when somebody first plays it."""

from datetime import UTC, date, datetime, time, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Version
from arena.evenings.models import Attendee, DealScore, Evening
from arena.evenings.playing import next_table
from arena.leagues.models import League
from arena.play.access import USUAL_OPPONENT, Person
from arena.play.clearing import KEPT_FOR_VISITORS
from arena.play.locking import delete_games
from arena.play.models import HumanGame
from arena.play.seating import lock_for_seating
from arena.web.refusal import Refusal

GRACE = timedelta(minutes=30)
"""A deal that was begun before midnight can be finished for so long after it."""
_DAY = timedelta(days=1)


def today() -> date:
    return timezone.now().astimezone(UTC).date()


def end_of(day: date) -> datetime:
    return datetime.combine(day + _DAY, time(), UTC)


def daily_opponent(league: League) -> Version | None:
    """Returns the house bot that people play today, or None if the league has no deal of the day."""
    if not league.is_public or league.archived_at:
        return None
    house = Version.objects.filter(active_in__in=league.bots.competing().filter(owner=None))
    return min(
        house.select_related("bot").order_by("-bot"),
        key=lambda each: each.bot.name != USUAL_OPPONENT,
        default=None,
    )


def deal_of(league: League, day: date) -> Evening | None:
    return league.evenings.filter(day=day).select_related("version__bot").first()


@transaction.atomic
def play_todays_deal(person: Person, league: League) -> HumanGame:
    league, day = lock_for_seating(person, league), today()
    if (opponent := daily_opponent(league)) is None:
        raise Refusal(_("This league has no deal of the day."))
    times = {"starts_at": end_of(day) - _DAY, "closes_at": end_of(day) + GRACE}
    settings = {"version": opponent, "deals": 1, "status": Evening.Status.OPEN}
    return next_table(person, league.evenings.get_or_create(day=day, defaults=times | settings)[0])


def streak(person: Person, league: League) -> int:
    """Counts the days in a row on which someone has finished the deal, up to today or yesterday."""
    attendees = Attendee.objects.filter(person.rows, evening__league=league, evening__day__isnull=False)
    finished = DealScore.objects.filter(attendee__in=attendees, lead__isnull=False, is_forfeit=False)
    days = set(finished.values_list("attendee__evening__day", flat=True))
    last, count = today() if today() in days else today() - _DAY, 0
    while last - count * _DAY in days:
        count += 1
    return count


def adopt_visitors_deals(secret: str, user: User) -> None:
    """Ranks a visitor's deals under the account that they sign in to, unless it has had its try."""
    theirs = Attendee.objects.filter(visitor_secret=secret)
    _delete(theirs.filter(evening__in=Attendee.objects.filter(user=user).values("evening")))
    # A closed day counts for their streak, but its table stays as it was.
    theirs.filter(evening__closes_at__lte=timezone.now()).update(is_struck=True)
    theirs.update(user=user, visitor_secret="")


def forget_old_visitors() -> None:
    old = Attendee.objects.filter(evening__closes_at__lt=timezone.now() - KEPT_FOR_VISITORS)
    old.exclude(visitor_secret="").delete()


def _delete(attendees: QuerySet[Attendee]) -> None:
    scores = DealScore.objects.filter(attendee__in=attendees)
    delete_games(HumanGame.objects.filter(pk__in=scores.values("game")))
    attendees.delete()
