"""The messages of the engine and the sandbox are translated in this app's catalog."""

import re

from arena.translation.catalogs import Text
from arena.translation.phrases import ENGINE_TEXTS


def texts() -> list[Text]:
    """Returns the engine's and the sandbox's texts, except those that only join other messages."""
    return [Text(text) for text in ENGINE_TEXTS.values() if not re.fullmatch(r"(%\(\w+\)s|\W)+", text)]
