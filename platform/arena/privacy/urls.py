from django.urls import path

from arena.privacy import views

urlpatterns = [
    path("accounts/export/", views.export_data, name="export-data"),
    path("accounts/export/packed/", views.packed_export, name="packed-export"),
    path("accounts/export/packed/download/", views.download_export, name="download-export"),
    path("accounts/delete/", views.delete_account, name="delete-account"),
]
