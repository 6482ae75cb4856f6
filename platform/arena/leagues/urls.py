from django.urls import path

from arena.leagues import calendar, views

urlpatterns = [
    path("leagues/<slug:slug>/tournaments.ics", calendar.feed, name="tournament-calendar"),
    path("join/<str:secret>/", views.join, name="join"),
    path("assist/<str:secret>/", views.assist, name="assist"),
    path("leagues/", views.league_list, name="leagues"),
    path("leagues/new/", views.create, name="new-league"),
    path("leagues/<slug:slug>/settings/", views.settings, name="league-settings"),
    path("leagues/<slug:slug>/switch/", views.switch, name="league-switch"),
]
