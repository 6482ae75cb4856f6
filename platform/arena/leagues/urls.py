from django.urls import path

from arena.leagues import views

urlpatterns = [
    path("leagues/<slug:slug>/rules/", views.rules, name="rules"),
    path("leagues/<slug:slug>/settings/", views.settings, name="league-settings"),
]
