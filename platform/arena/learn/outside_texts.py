"""The paragraphs of the docs that this app's catalog translates."""

from arena.learn.manual import CONTEXT, TRANSLATED, paragraphs
from arena.translation.catalogs import Text


def texts() -> list[Text]:
    return [Text(paragraph, context=CONTEXT) for name in TRANSLATED for paragraph in paragraphs(name)]
