"""The viewer's words live with the engine, and are translated in this app's catalog."""

from collections.abc import Iterator
from pathlib import Path

from arena.translation.catalogs import Text
from arena.translation.catalogs.extraction import texts_in
from tablic.viewer import words


def texts() -> Iterator[Text]:
    return texts_in(Path(words.__file__).read_text("utf-8"))
