from django.urls import path

from arena.tournaments import act_views, form_views, list_views, views

urlpatterns = [
    path("tournaments/", list_views.every_league, name="tournaments"),
    path("leagues/<slug:slug>/tournaments/", list_views.one_league, name="league-tournaments"),
    path("leagues/<slug:slug>/tournaments.ics", list_views.feed, name="tournament-calendar"),
    path("leagues/<slug:slug>/tournaments/new/", form_views.create, name="new-tournament"),
    path("tournaments/notices/dismiss/", act_views.dismiss_notices, name="dismiss-notices"),
    path("tournaments/<id:tournament_id>/", views.overview, name="tournament"),
    path("tournaments/<id:tournament_id>/rounds/", views.rounds, name="tournament-rounds"),
    path("tournaments/<id:tournament_id>/crosstable/", views.crosstable, name="tournament-crosstable"),
    path("tournaments/<id:tournament_id>/bracket/", views.bracket, name="tournament-bracket"),
    path("tournaments/<id:tournament_id>/entries/", views.entries, name="tournament-entries"),
    path("tournaments/<id:tournament_id>/log/", views.log, name="tournament-log"),
    path("tournaments/<id:tournament_id>/edit/", form_views.edit, name="edit-tournament"),
    path("tournaments/<id:tournament_id>/act/", act_views.act, name="tournament-act"),
]
