from django.urls import path

from arena.evenings.views import daily, organising, pages

urlpatterns = [
    path("leagues/<slug:slug>/evenings/", pages.league_evenings, name="evenings"),
    path("leagues/<slug:slug>/evenings/new/", organising.create, name="new-evening"),
    path("leagues/<slug:slug>/daily/", daily.daily_page, name="daily"),
    path("leagues/<slug:slug>/daily/play/", daily.play_daily, name="play-daily"),
    path("evenings/<id:evening_id>/", pages.evening_page, name="evening"),
    path("evenings/<id:evening_id>/play/", pages.play, name="play-evening"),
    path("evenings/<id:evening_id>/edit/", organising.edit, name="edit-evening"),
    path("evenings/<id:evening_id>/act/", organising.press, name="evening-act"),
    path("evenings/<id:evening_id>/deals/<id:number>/", pages.deal_page, name="evening-deal"),
    path("evenings/<id:evening_id>/deals/<id:number>/replay/", pages.replay, name="evening-replay"),
]
