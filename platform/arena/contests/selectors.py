"""Finds a contest's page. A contest that has none stored gets a blank one."""

from django.db.models import Case, Model, Q, QuerySet, When

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.contests.kinds import Contest, Key, as_contest
from arena.contests.models import Acceptance, Announcement, Application, Page, page_key
from arena.leagues.access import require_organiser


def page_for(row: Model) -> Page:
    return _page_of(as_contest(row))


def _page_of(contest: Contest) -> Page:
    key = page_key(contest)
    return (Page.objects.filter(**key).first() or Page(**key)).attach(contest)


def visible_page(user: User | None, kind: type[Contest], key: Key) -> Page:
    return _page_of(kind.visible(user, key))


def organised_page(user: User | None, kind: type[Contest], key: Key) -> Page:
    page = visible_page(user, kind, key)
    require_organiser(user, page.league)
    return page


def logo_of(row: Model) -> bytes:
    page = page_for(row)
    return bytes(page.logo) if page.logo_hash else b""


def announcements_of(page: Page) -> QuerySet[Announcement]:
    return page.announcements.all() if page.pk else Announcement.objects.none()


def applications_to(page: Page) -> QuerySet[Application]:
    """Lists a contest's applications: the waiting ones first, and the oldest first within each part."""
    found = page.applications.select_related("user", "bot") if page.pk else Application.objects.none()
    return found.order_by(Case(When(state=Application.State.WAITING, then=0), default=1), "pk")


def own_applications(user: User) -> QuerySet[Application]:
    """Lists a person's own applications, and those of the bots that they own or share."""
    own = Q(user=user, bot=None) | Q(bot__in=Bot.objects.owned_by(user))
    return Application.objects.filter(own, page__league__deleted_at=None).select_related("bot")


def applications_of(user: User, page: Page) -> QuerySet[Application]:
    return own_applications(user).filter(page=page.pk or 0)


def is_declined(user: User, page: Page, bot: Bot | None = None) -> bool:
    """Says whether the organisers have declined this bot, this person, or anyone else in this bot's team."""
    people = {user.pk}
    if bot:
        people |= {bot.owner_id or user.pk, *bot.teammates.values_list("pk", flat=True)}
    declined = Application.objects.filter(page=page.pk or 0, state=Application.State.DECLINED)
    return declined.filter(Q(user__in=people) | Q(bot=bot.pk if bot else 0)).exists()


def acceptances_of(page: Page) -> QuerySet[Acceptance]:
    return Acceptance.objects.filter(wording__page=page.pk or 0).select_related("user", "wording")


def has_applied(user: User | None, page: Page) -> bool:
    """Says whether they have been declined, or have as many applications waiting as they may."""
    if not (user and page.awaits_approval_of(user)):
        return False
    waiting = applications_of(user, page).filter(state=Application.State.WAITING).count()
    return waiting >= page.contest.entries_each or is_declined(user, page)
