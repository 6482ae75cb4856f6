from django.apps import AppConfig
from django.urls import register_converter

from arena.web.converters import IdConverter


class WebConfig(AppConfig):
    name = "arena.web"

    def ready(self) -> None:
        register_converter(IdConverter, "id")
