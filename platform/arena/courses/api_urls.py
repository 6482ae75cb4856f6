from django.urls import path
from rest_framework.routers import SimpleRouter

from arena.courses.closing_runs.api import ClosingRunViewSet
from arena.courses.gradebook.api import ColumnViewSet, GradebookExportView, GradebookView
from arena.courses.milestones.api import MilestoneViewSet
from arena.courses.roster.api import RosterView
from arena.courses.similarity.api import SimilarityView
from arena.courses.staff import api as staff

_LEAGUE = r"leagues/(?P<slug>[-\w]+)"

router = SimpleRouter()
router.register(f"{_LEAGUE}/members", staff.MemberViewSet, "api-member")
router.register(f"{_LEAGUE}/closing-runs", ClosingRunViewSet, "api-closing-run")
router.register(f"{_LEAGUE}/milestones", MilestoneViewSet, "api-milestone")
router.register(f"{_LEAGUE}/gradebook-columns", ColumnViewSet, "api-column")

urlpatterns = [
    path("leagues/<slug:slug>/roster/", RosterView.as_view()),
    path("leagues/<slug:slug>/gradebook/", GradebookView.as_view()),
    path(
        "leagues/<slug:slug>/gradebook/<slug:shape>/",
        GradebookExportView.as_view(),
        name="api-gradebook-export",
    ),
    path("leagues/<slug:slug>/similarity/", SimilarityView.as_view()),
    path("leagues/<slug:slug>/sources/", staff.SourcesView.as_view(), name="api-sources"),
    path("leagues/<slug:slug>/log/", staff.LogView.as_view()),
    path("leagues/<slug:slug>/archive/", staff.ArchiveView.as_view()),
    path("leagues/<slug:slug>/copy/", staff.CopyView.as_view()),
    *router.urls,
]
