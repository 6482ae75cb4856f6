from django.urls import path

from arena.courses import views

urlpatterns = [
    path("leagues/<slug:slug>/manage/", views.manage, name="manage"),
    path("leagues/<slug:slug>/members/<id:membership_id>/", views.change_member, name="change-member"),
    path("bots/<id:bot_id>/disqualify/", views.disqualify, name="disqualify"),
    path("leagues/<slug:slug>/likeness/", views.likeness, name="likeness"),
    path("leagues/<slug:slug>/closing-runs/<id:run_id>/", views.closing_run, name="closing-run"),
]
