from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class PlayConfig(AppConfig):
    name = "arena.play"

    def ready(self) -> None:
        from arena.play.clearing import adopt_visitors_games

        user_logged_in.connect(adopt_visitors_games)
