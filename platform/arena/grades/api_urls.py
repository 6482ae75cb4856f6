from django.urls import path
from rest_framework.routers import SimpleRouter

from arena.grades.closing_runs.api import ClosingRunViewSet
from arena.grades.gradebook.api import ColumnViewSet, GradebookExportView, GradebookView
from arena.grades.marks.api import MarksView
from arena.grades.milestones.api import MilestoneViewSet

_LEAGUE = r"leagues/(?P<slug>[-\w]+)"

router = SimpleRouter()
router.register(f"{_LEAGUE}/closing-runs", ClosingRunViewSet, "api-closing-run")
router.register(f"{_LEAGUE}/milestones", MilestoneViewSet, "api-milestone")
router.register(f"{_LEAGUE}/gradebook-columns", ColumnViewSet, "api-column")

urlpatterns = [
    path("leagues/<slug:slug>/gradebook/", GradebookView.as_view()),
    path(
        "leagues/<slug:slug>/gradebook/<slug:shape>/",
        GradebookExportView.as_view(),
        name="api-gradebook-export",
    ),
    path("leagues/<slug:slug>/gradebook-columns/<id:id>/marks/", MarksView.as_view(), name="api-marks"),
    *router.urls,
]
