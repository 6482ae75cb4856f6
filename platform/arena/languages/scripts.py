"""Serbian is written once, in Cyrillic, and the Latin script is derived from it.

Only this direction loses nothing: `nj` is one letter in `njiva` and two in `injekcija`, and names, code,
placeholders and markup are in Latin letters already.
"""

import re

import cyrtranslit

ENGLISH, LATIN, CYRILLIC = "en", "sr-latn", "sr"

_CAPITALS = re.compile(r"\b[Ђ-Ш]{2,}\b")


def to_latin(text: str) -> str:
    # Letter by letter, ЉУБАВ would become LjUBAV.
    text = _CAPITALS.sub(lambda word: cyrtranslit.to_latin(word[0], "sr").upper(), text)
    return str(cyrtranslit.to_latin(text, "sr"))


def in_script(text: str, language: str) -> str:
    return to_latin(text) if language == LATIN else text
