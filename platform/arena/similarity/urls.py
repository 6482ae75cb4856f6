from django.urls import path

from arena.similarity import views

urlpatterns = [
    path("leagues/<slug:slug>/likeness/", views.report_page, name="likeness"),
    path("leagues/<slug:slug>/likeness/<id:first_id>/<id:second_id>/", views.pair_page, name="side-by-side"),
    path("leagues/<slug:slug>/base-files/", views.add_base_file, name="add-base-file"),
    path(
        "leagues/<slug:slug>/base-files/<id:file_id>/remove/", views.remove_base_file, name="remove-base-file"
    ),
]
