from collections.abc import Callable

from django.http import HttpResponse
from django.urls import URLPattern, path

from arena.contests.kinds import Contest
from arena.contests.league_contest import LeagueContest
from arena.contests.views import announcements, entering, page
from arena.leagues.notices import APPLICANTS_PAGES

_SHARED: list[tuple[str, Callable[..., HttpResponse], str]] = [
    ("page/", page.edit, "page"),
    ("logo.png", page.logo, "logo"),
    ("announcements/", announcements.announcements, "announcements"),
    ("announcements/<id:number>/", announcements.announcement, "announcement"),
    ("announcements.atom", announcements.feed, "announcements-feed"),
    ("entry/", entering.entry, "entry"),
    ("applications/", entering.applications, "applications"),
    ("accepted-terms.csv", entering.acceptances_sheet, "acceptances"),
]


def contest_routes(kind: type[Contest], prefix: str) -> list[URLPattern]:
    """Returns the URL patterns for a kind of contest. The prefix must capture `key`."""
    return [
        path(prefix + route, view, {"kind": kind}, f"{kind.kind}-{name}") for route, view, name in _SHARED
    ]


urlpatterns = [
    path("preview/", page.preview, name="preview"),
    path("join/<str:secret>/entry/", entering.entry_by_invitation, name="entry-by-invitation"),
    path(f"{APPLICANTS_PAGES[1:]}<id:number>/", entering.application, name="application"),
    path("leagues/<slug:key>/about/", page.about, name="league-about"),
    *contest_routes(LeagueContest, "leagues/<slug:key>/"),
]
