from django.urls import path

from arena.contests.urls import contest_routes
from arena.tournaments.contest import TournamentContest
from arena.tournaments.views import buttons, editing, embeds, lists, pages, seeding

urlpatterns = [
    path("tournaments/", lists.every_league, name="tournaments"),
    path("leagues/<slug:slug>/tournaments/", lists.one_league, name="league-tournaments"),
    path("leagues/<slug:slug>/tournaments/new/", editing.create, name="new-tournament"),
    path("tournaments/notices/dismiss/", buttons.dismiss_notices, name="dismiss-notices"),
    path("tournaments/<id:tournament_id>/", pages.overview, name="tournament"),
    path("tournaments/<id:tournament_id>/rounds/", pages.rounds, name="tournament-rounds"),
    path("tournaments/<id:tournament_id>/crosstable/", pages.crosstable, name="tournament-crosstable"),
    path("tournaments/<id:tournament_id>/bracket/", pages.bracket, name="tournament-bracket"),
    path("tournaments/<id:tournament_id>/entries/", pages.entries, name="tournament-entries"),
    path("tournaments/<id:tournament_id>/log/", pages.log, name="tournament-log"),
    path("tournaments/<id:tournament_id>/edit/", editing.edit, name="edit-tournament"),
    path("tournaments/<id:tournament_id>/seeding/", seeding.seeding, name="tournament-seeding"),
    path("tournaments/<id:tournament_id>/embed/", embeds.standings, name="standings-embed"),
    path("tournaments/<id:tournament_id>/embed/code/", embeds.standings_code, name="standings-embed-code"),
    path("tournaments/<id:tournament_id>/bracket/embed/", embeds.bracket, name="bracket-embed"),
    path(
        "tournaments/<id:tournament_id>/bracket/embed/code/", embeds.bracket_code, name="bracket-embed-code"
    ),
    path("tournaments/<id:tournament_id>/act/", buttons.press, name="tournament-act"),
    *contest_routes(TournamentContest, "tournaments/<id:key>/"),
]
