from django.urls import path

from arena.translation.views import switch_language

urlpatterns = [path("language/", switch_language, name="switch-language")]
