"""Compiles each app's catalog into the files that Django loads, one for each script.

Serbian is written in Cyrillic and converted to Latin. The other direction would be ambiguous: `nj` is one
letter in `njiva` and two in `injekcija`, and names, code, placeholders and markup must stay in Latin letters.
The build runs this file on its own, so it imports nothing of Django or the site.
"""

import io
import os
import re
from collections.abc import Callable
from pathlib import Path

import cyrtranslit
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

_CAPITALS = re.compile(r"\b[Ђ-Ш]{2,}\b")


def to_latin(text: str) -> str:
    # Letter by letter, ЉУБАВ would become LjUBAV.
    text = _CAPITALS.sub(lambda word: cyrtranslit.to_latin(word[0], "sr").upper(), text)
    return str(cyrtranslit.to_latin(text, "sr"))


def compile_catalogs(site: Path = Path(__file__).parents[2]) -> None:
    """Compiles the catalogs that have changed since they were last compiled."""
    scripts: dict[str, Callable[[str], str]] = {"sr": str, "sr_Latn": to_latin}
    for source in site.glob("*/locale/sr.po"):
        for locale, convert in scripts.items():
            target = source.parent / locale / "LC_MESSAGES" / "django.mo"
            if not target.exists() or target.stat().st_mtime_ns <= source.stat().st_mtime_ns:
                _compile(source, target, convert)


def _compile(source: Path, target: Path, convert: Callable[[str], str]) -> None:
    catalog = read_po(io.StringIO(source.read_text("utf-8-sig")), abort_invalid=True)
    for message in catalog:
        forms = message.string or ""
        message.string = convert(forms) if isinstance(forms, str) else tuple(map(convert, forms))
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_suffix(f".{os.getpid()}.mo")  # a running site must never read half a file
    with draft.open("wb") as file:
        write_mo(file, catalog)
    draft.replace(target)


if __name__ == "__main__":
    compile_catalogs()
