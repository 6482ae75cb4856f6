from django.apps import AppConfig
from django.utils.translation import trans_real

from arena.languages.loading import SiteTranslation


class LanguagesConfig(AppConfig):
    name = "arena.languages"

    def ready(self) -> None:
        # Django has no setting for a source of translations other than compiled files.
        trans_real.DjangoTranslation = SiteTranslation  # type: ignore[assignment,misc]
