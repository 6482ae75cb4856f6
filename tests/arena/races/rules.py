"""What must hold after any race."""

from django.db.models import Q

from arena.accounts.models import Token, User
from arena.bots.models import Bot
from arena.contests.models import Application
from arena.evenings.models import Attendee, DealScore, Evening
from arena.leagues.models import League, LogLine, Membership
from arena.lti.models import Auditor, Course, Identity, RoleLimit
from arena.play.models import Seat
from arena.roster.models import Student
from arena.tournaments.models import Tournament


def broken_rules():
    gone = User.objects.filter(is_active=False, is_sample=False)
    deleted, live = League.objects.exclude(deleted_at=None), League.objects.filter(deleted_at=None)
    playing = Bot.objects.filter(league__in=live, retired=False).exclude(owner=None)
    organised = Membership.objects.filter(is_organiser=True, is_owner=True).values("league")
    offenders = {
        "a deleted account is a member": Membership.objects.filter(user__in=gone),
        "a deleted account has a token": Token.objects.filter(user__in=gone),
        "a platform signs in to a deleted account": Identity.objects.filter(user__in=gone),
        "a deleted account is an auditor": Auditor.objects.filter(user__in=gone),
        "a deleted account's role is limited": RoleLimit.objects.filter(user__in=gone),
        "a deleted league has a course": Course.objects.filter(league__in=deleted),
        "a deleted account applies": Application.objects.filter(user__in=gone),
        "a deleted account is in a team": Bot.objects.filter(teammates__in=gone),
        "a deleted account's bot plays, or shows its words": Bot.objects.filter(
            Q(retired=False) | Q(source_is_public=True) | ~Q(description=""), owner__in=gone
        ),
        "the log keeps a reason about a deleted account": LogLine.objects.filter(about__in=gone).exclude(
            reason=""
        ),
        "a bot of no member plays": playing.exclude(
            pk__in=[bot.pk for bot in playing if bot.league.memberships.filter(user=bot.owner_id).exists()]
        ),
        "a league has members and no owner": Membership.objects.filter(league__is_default=False).exclude(
            league__in=organised
        ),
        "a deleted account has a seat": Seat.objects.filter(user__in=gone),
        "a deleted account attends an evening": Attendee.objects.filter(user__in=gone),
        "a closed evening has a deal under way": DealScore.objects.filter(
            attendee__evening__status="closed", lead=None
        ),
        "a game under way has an empty seat": Seat.objects.filter(
            game__turn__isnull=False, user=None, version=None, visitor_secret=""
        ),
        "a deleted league is open": deleted.filter(Q(archived_at=None) | Q(is_public=True)),
        "a deleted league has members": Membership.objects.filter(league__in=deleted),
        "a deleted league has a class list": Student.objects.filter(league__in=deleted),
        "a closed league has a tournament to play": Tournament.objects.filter(
            league__archived_at__isnull=False, status__in=Tournament.UNFINISHED
        ),
        "a closed league has an evening to play": Evening.objects.filter(
            league__archived_at__isnull=False, status__in=Evening.UNFINISHED
        ),
    }
    return [rule for rule, rows in offenders.items() if rows.exists()]
