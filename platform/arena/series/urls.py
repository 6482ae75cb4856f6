from django.urls import path

from arena.series import views

urlpatterns = [
    path("series/<id:series_id>/", views.series_page, name="series"),
    path("series/<id:series_id>/act/", views.press, name="series-act"),
]
