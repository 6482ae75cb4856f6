from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "arena.tournaments"

    def ready(self) -> None:
        from arena.bots.freezing import declare_extensions
        from arena.tournaments.selectors.receipts import has_extension

        declare_extensions(has_extension)
