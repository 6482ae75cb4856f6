from django.urls import path

from arena.bots import views

urlpatterns = [
    path("bots/upload/", views.upload, name="upload"),
    path("bots/starters/<slug:language>/", views.starter, name="starter"),
    path("bots/<int:bot_id>/publish/", views.publish, name="publish"),
    path("bots/<int:bot_id>/versions/<int:number>/source/", views.source, name="source"),
    path("bots/<int:bot_id>/versions/<int:number>/activate/", views.activate, name="activate"),
]
