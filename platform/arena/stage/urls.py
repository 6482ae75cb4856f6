from django.urls import path

from arena.stage import views
from arena.stage.evenings import evening_stage

urlpatterns = [
    path("evenings/<id:evening_id>/stage/", evening_stage, name="evening-stage"),
    path("tournaments/<id:tournament_id>/stage/", views.stage_page, name="tournament-stage"),
    path("tournaments/<id:tournament_id>/stage/scene/", views.scene, name="stage-scene"),
    path("tournaments/<id:tournament_id>/stage/act/", views.press, name="stage-act"),
]
