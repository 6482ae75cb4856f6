from django.urls import path

from arena.leagues import calendar, views
from arena.leagues.mailing import views as mailing
from arena.leagues.managing import views as managing
from arena.leagues.managing import year_views as years

urlpatterns = [
    path("join/<str:secret>/", views.join, name="join"),
    path("assist/<str:secret>/", views.assist, name="assist"),
    path("accounts/notices/", mailing.choices_page, name="notice-choices"),
    path("unsubscribe/<str:key>/", mailing.unsubscribe, name="unsubscribe"),
    path("leagues/", views.league_list, name="leagues"),
    path("leagues/new/", views.create, name="new-league"),
    path("leagues/<slug:slug>/tournaments.ics", calendar.feed, name="tournament-calendar"),
    path("leagues/<slug:slug>/manage/", managing.overview, name="manage"),
    path("leagues/<slug:slug>/settings/", views.settings, name="league-settings"),
    path("leagues/<slug:slug>/switch/", views.switch, name="league-switch"),
    path("leagues/<slug:slug>/members/", managing.members_page, name="league-members"),
    path("leagues/<slug:slug>/members/<id:membership_id>/", managing.change_member, name="change-member"),
    path("leagues/<slug:slug>/log/", managing.log, name="staff-log"),
    path("leagues/<slug:slug>/years/", years.years_page, name="league-years"),
    path("leagues/<slug:slug>/archive/", years.archive, name="archive-league"),
    path("leagues/<slug:slug>/delete/", years.delete, name="delete-league"),
]
