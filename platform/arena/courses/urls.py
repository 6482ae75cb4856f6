from django.urls import include, path

from arena.courses.closing_runs import views as closing_runs
from arena.courses.gradebook import views as gradebook
from arena.courses.milestones import staff_views as grading
from arena.courses.milestones import views as milestones
from arena.courses.roster import views as roster
from arena.courses.roster.preview import preview
from arena.courses.similarity import views as similarity
from arena.courses.staff import views as staff
from arena.courses.staff import year_views as years

_IN_A_LEAGUE = [
    path("manage/", staff.manage, name="manage"),
    path("members/<id:membership_id>/", staff.change_member, name="change-member"),
    path("reference-bots/", staff.reference_bots, name="reference-bots"),
    path("log/", staff.log, name="staff-log"),
    path("years/", years.years_page, name="league-years"),
    path("archive/", years.archive, name="archive-league"),
    path("delete/", years.delete, name="delete-league"),
    path("closing-runs/<id:run_id>/", closing_runs.closing_run, name="closing-run"),
    path("roster/", roster.roster, name="roster"),
    path("roster/preview/<slug:draft>/", preview, name="roster-preview"),
    path("roster/links.csv", roster.links, name="roster-links"),
    path("roster/act/", roster.act, name="roster-act"),
    path("roster/<id:row_id>/", roster.change_row, name="roster-row"),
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
    path("likeness/", similarity.report_page, name="likeness"),
    path("likeness/<id:first_id>/<id:second_id>/", similarity.pair_page, name="side-by-side"),
    path("base-files/", similarity.add_base_file, name="add-base-file"),
    path("base-files/<id:file_id>/remove/", similarity.remove_base_file, name="remove-base-file"),
]

urlpatterns = [
    path("leagues/<slug:slug>/", include(_IN_A_LEAGUE)),
    path("enrol/<str:secret>/", roster.enrol, name="enrol"),
    path("bots/<id:bot_id>/disqualify/", staff.disqualify, name="disqualify"),
    path("bots/<id:bot_id>/reference/", staff.make_reference, name="make-reference"),
]
