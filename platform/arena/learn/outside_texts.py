"""The paragraphs of the docs that this app's catalog translates."""

from arena.languages.catalogs import Text
from arena.learn.manual import CONTEXT, TRANSLATED, paragraphs


def texts() -> list[Text]:
    return [Text(paragraph, context=CONTEXT) for name in TRANSLATED for paragraph in paragraphs(name)]
