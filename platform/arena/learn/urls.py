from django.urls import path

from arena.learn import views

urlpatterns = [
    path("learn/", views.index, name="learn"),
    path("learn/<slug:name>/", views.manual_page, name="manual"),
    path("leagues/<slug:slug>/rules/", views.rules, name="rules"),
    path("leagues/<slug:slug>/rules/toml/", views.rules_as_toml, name="rules-toml"),
]
