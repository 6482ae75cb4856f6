"""Automatic checks of a catalog: missing translations, placeholders, markup and stray letters."""

import re
from collections.abc import Iterator
from pathlib import Path

from arena.translation.catalogs import Text, read_catalog
from arena.translation.catalogs.extraction import marked_texts

_PLACEHOLDER = re.compile(r"%\(\w+\)[.\d]*[sdrf]|%[sd%]|\{\w*\}")
_TAG = re.compile(r"</?[a-z][^>]*>")
_WORD = re.compile(r"[^\W\d_]+")
_SERBIAN_WORD = re.compile("[абвгдђежзијклљмнњопрстћуфхцчџш]+", re.IGNORECASE)


def catalog_faults(folder: Path) -> Iterator[str]:
    marked, catalog = marked_texts(folder), read_catalog(folder)
    for text in catalog.keys() - set(marked):
        yield f"no longer in the source: {text.english!r}"
    for text in marked:
        forms = catalog.get(text, text.blank)
        if not all(forms) or len(forms) != len(text.blank):
            yield f"untranslated: {text.english!r}"
        else:
            yield from (f"{fault}: {form!r}" for form in forms for fault in form_faults(text, form))


def form_faults(text: Text, form: str) -> Iterator[str]:
    # The first plural form is also used for 21 and 31, so it needs every placeholder of the English plural.
    english = text.plural or text.english
    needed, used = set(_PLACEHOLDER.findall(english)), set(_PLACEHOLDER.findall(form))
    if not needed <= used <= needed | set(_PLACEHOLDER.findall(text.english)):
        yield "other placeholders than in English"
    elif needed and "%" in _PLACEHOLDER.sub("", form) and "%" not in _PLACEHOLDER.sub("", english):
        yield "a percent sign that is not doubled"
    if sorted(_TAG.findall(form)) != sorted(_TAG.findall(english)):
        yield "other markup than in English"
    if strays := stray_words(form, f"{text.english} {text.plural}"):
        yield f"neither Serbian Cyrillic nor taken from the English ({', '.join(strays)})"


def stray_words(serbian: str, english: str) -> list[str]:
    """Finds Serbian typed in Latin letters, Russian letters, and look-alikes such as a Latin j in ајде."""
    known = set(_WORD.findall(english.lower()))
    return [
        word
        for word in _WORD.findall(_PLACEHOLDER.sub(" ", serbian))
        if not _SERBIAN_WORD.fullmatch(word) and word.lower() not in known
    ]
