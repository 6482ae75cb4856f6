from django.urls import include, path, re_path

from arena.accounts import admin
from arena.web.api import no_such_route

handler400 = "arena.web.errors.bad_request"
handler404 = "arena.web.errors.not_found"

urlpatterns = [
    path("api/v1/", include("arena.api_urls")),
    re_path(r"^api/.*/$", no_such_route),
    path("", include("arena.pages.urls")),
    path("", include("arena.operations.urls")),
    path("", include("arena.privacy.urls")),
    path("", include("arena.accounts.urls")),
    path("admin/", admin.site.urls),
    path("", include("arena.leagues.urls")),
    path("", include("arena.bots.urls")),
    path("", include("arena.matches.urls")),
    path("", include("arena.ladder.urls")),
    path("", include("arena.series.urls")),
    path("", include("arena.roster.urls")),
    path("", include("arena.similarity.urls")),
    path("", include("arena.grades.urls")),
    path("", include("arena.lti.urls")),
    path("", include("arena.rehearsals.urls")),
    path("", include("arena.tournaments.urls")),
    path("", include("arena.stage.urls")),
    path("", include("arena.webhooks.urls")),
    path("", include("arena.workbench.urls")),
    path("", include("arena.replays.urls")),
    path("", include("arena.contests.urls")),
    path("", include("arena.editor.urls")),
    path("", include("arena.learn.urls")),
    path("", include("arena.play.urls")),
    path("", include("arena.evenings.urls")),
    path("", include("arena.translation.urls")),
]
