"""Hands the catalogs to Django straight from their source, so that nothing is ever compiled."""

import gettext

from django.utils.translation.trans_real import DjangoTranslation

from arena.languages.catalogs import PLURAL_RULE, site_translations
from arena.languages.scripts import CYRILLIC, LATIN, in_script


class _Serbian(gettext.GNUTranslations):
    def __init__(self, language: str) -> None:
        super().__init__()
        self.plural = gettext.c2py(PLURAL_RULE)
        self._catalog: dict[str | tuple[str, int], str] = {}
        for text, forms in site_translations().items():
            for index, form in enumerate(forms):
                self._catalog[(text.key, index) if text.plural else text.key] = in_script(form, language)


class SiteTranslation(DjangoTranslation):
    """The libraries' translations, with ours on top. Django makes one when a language is first used."""

    def __init__(self, language: str) -> None:
        super().__init__(language)
        if self.to_language() in (LATIN, CYRILLIC):
            self.merge(_Serbian(self.to_language()))
