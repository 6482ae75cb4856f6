from django.urls import path

from arena.bots import settings_views, staff_views, views

urlpatterns = [
    path("bots/upload/", views.upload, name="upload"),
    path("bots/starters/<slug:language>/", views.starter, name="starter"),
    path("bots/starters/<slug:language>/rules/", views.rules_file, name="rules-file"),
    path("bots/<id:bot_id>/upload/", views.upload_version, name="upload-version"),
    path("bots/<id:bot_id>/settings/", settings_views.settings_page, name="bot-settings"),
    path("bots/<id:bot_id>/change/", settings_views.change, name="change-bot"),
    path(
        "bots/<id:bot_id>/teammates/<id:user_id>/remove/",
        settings_views.remove_teammate,
        name="remove-teammate",
    ),
    path("bots/<id:bot_id>/versions/<id:number>/source/", views.source, name="source"),
    path("bots/<id:bot_id>/versions/<id:number>/activate/", views.activate, name="activate"),
    path("bots/<id:bot_id>/disqualify/", staff_views.disqualify, name="disqualify"),
    path("bots/<id:bot_id>/reference/", staff_views.make_reference, name="make-reference"),
    path("leagues/<slug:slug>/reference-bots/", staff_views.reference_bots, name="reference-bots"),
    path("leagues/<slug:slug>/sources/", staff_views.sources, name="league-sources"),
    path("teams/<str:secret>/", settings_views.join_team, name="join-team"),
]
