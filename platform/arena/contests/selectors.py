"""Finds a contest's page. A contest that has none stored gets a blank one."""

from django.db.models import Case, QuerySet, When

from arena.accounts.models import User
from arena.contests.models import Acceptance, Announcement, Application, Page
from arena.leagues.access import require_organiser, visible_league
from arena.leagues.models import League
from arena.tournaments.access import visible_tournament
from arena.tournaments.models import Tournament

Key = str | int
"""A league's slug, or a tournament's id."""


def page_for(contest: League | Tournament) -> Page:
    league, tournament = (contest, None) if isinstance(contest, League) else (contest.league, contest)
    page = Page.objects.filter(league=league, tournament=tournament).first() or Page()
    page.league, page.tournament = league, tournament
    return page


def visible_page(user: User | None, key: Key) -> Page:
    return page_for(visible_league(user, key) if isinstance(key, str) else visible_tournament(user, key))


def organised_page(user: User | None, key: Key) -> Page:
    page = visible_page(user, key)
    require_organiser(user, page.league)
    return page


def logo_of(contest: League | Tournament) -> bytes:
    page = page_for(contest)
    return bytes(page.logo) if page.logo_hash else b""


def announcements_of(page: Page) -> QuerySet[Announcement]:
    return page.announcements.all() if page.pk else Announcement.objects.none()


def applications_to(page: Page) -> QuerySet[Application]:
    """Lists those that wait first, and then the others, each by age."""
    found = page.applications.select_related("user", "bot") if page.pk else Application.objects.none()
    return found.order_by(Case(When(state=Application.State.WAITING, then=0), default=1), "pk")


def acceptances_of(page: Page) -> QuerySet[Acceptance]:
    return Acceptance.objects.filter(wording__page=page.pk or 0).select_related("user", "wording")
