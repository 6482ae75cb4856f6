from django.urls import include, path

from arena.grades.closing_runs import views as closing_runs
from arena.grades.gradebook import views as gradebook
from arena.grades.marks import views as marks
from arena.grades.marks.preview import preview
from arena.grades.milestones import staff_views as grading
from arena.grades.milestones import views as milestones

_IN_A_LEAGUE = [
    path("closing-runs/", closing_runs.closing_runs, name="closing-runs"),
    path("closing-runs/<id:run_id>/", closing_runs.closing_run, name="closing-run"),
    path("course/", milestones.course, name="course"),
    path("milestones/new/", grading.edit, name="new-milestone"),
    path("milestones/forecast/", grading.forecast_part, name="milestone-forecast"),
    path("milestones/<id:milestone_id>/", milestones.milestone_page, name="milestone"),
    path("milestones/<id:milestone_id>/mine/", milestones.student_act, name="my-milestone"),
    path("milestones/<id:milestone_id>/edit/", grading.edit, name="edit-milestone"),
    path("milestones/<id:milestone_id>/act/", grading.act, name="milestone-act"),
    path("milestones/<id:milestone_id>/students/<id:user_id>/", grading.student, name="milestone-student"),
    path("gradebook/", gradebook.gradebook_page, name="gradebook"),
    path("gradebook/columns/<id:column_id>/", gradebook.change_column, name="gradebook-column"),
    path("gradebook/columns/<id:column_id>/marks/", marks.marks_page, name="marks"),
    path("gradebook/columns/<id:column_id>/marks/act/", marks.act, name="marks-act"),
    path("gradebook/columns/<id:column_id>/marks/sheet.csv", marks.download_sheet, name="marks-sheet"),
    path("gradebook/columns/<id:column_id>/marks/preview/<slug:draft>/", preview, name="marks-preview"),
    path("gradebook/documents/<id:version_id>/<id:number>/", marks.document, name="submitted-document"),
]

urlpatterns = [
    path("leagues/<slug:slug>/", include(_IN_A_LEAGUE)),
]
