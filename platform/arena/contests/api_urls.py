from django.urls import URLPattern, path

from arena.contests import api
from arena.contests.kinds import Contest
from arena.contests.league_contest import LeagueContest

_SHARED: list[tuple[str, type[api.ContestView]]] = [
    ("page/", api.PageView),
    ("announcements/", api.AnnouncementsView),
    ("entry/", api.AdmissionView),
    ("entry/withdraw/", api.WithdrawalView),
    ("applications/", api.ApplicationsView),
    ("applications/<id:number>/decide/", api.DecisionView),
]


def contest_api_routes(kind: type[Contest], prefix: str, key_name: str) -> list[URLPattern]:
    return [path(prefix + route, view.as_view(kind=kind, key_name=key_name)) for route, view in _SHARED]


urlpatterns = contest_api_routes(LeagueContest, "leagues/<slug:slug>/", "slug")
