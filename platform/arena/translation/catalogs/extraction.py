"""Finds the texts that an app has marked for translation."""

import io
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from babel.messages.extract import extract
from django.utils.translation.template import templatize

from arena.translation.catalogs import Text

_PLAIN = ("_", "gettext", "gettext_lazy", "gettext_noop")
MARKERS = {
    **dict.fromkeys(_PLAIN),
    **dict.fromkeys(("ngettext", "ngettext_lazy"), (1, 2)),
    "declare_phrase": (2,),
    "declare_counted_phrase": (2, 3),
    **dict.fromkeys(("pgettext", "pgettext_lazy"), ((1, "c"), 2)),
    **dict.fromkeys(("npgettext", "npgettext_lazy"), ((1, "c"), 2, 3)),
}


def python_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*.py") if path.parent.name != "migrations")


def template_files(folder: Path) -> list[Path]:
    return sorted(
        path for path in (folder / "templates").rglob("*") if path.suffix in (".html", ".txt", ".svg")
    )


def marked_texts(folder: Path) -> list[Text]:
    """Returns the texts marked in an app's code and templates, and those listed in its `outside_texts.py`."""
    sources = [path.read_text("utf-8") for path in python_files(folder)]
    for path in template_files(folder):
        calls = templatize(path.read_text("utf-8"), origin=str(path))
        sources.append(re.sub(r"(?m)^[ \t]+", "", calls))  # a page's indentation is not Python's
    found = [text for source in sources for text in texts_in(source)]
    if (folder / "outside_texts.py").exists():
        found += import_module(f"arena.{folder.name}.outside_texts").texts()
    return list(dict.fromkeys(found))


def texts_in(source: str) -> Iterator[Text]:
    """Yields the texts that are marked for translation in Python source."""
    for _line, found, _comments, context in extract("python", io.BytesIO(source.encode()), MARKERS):
        english, plural = (found, "") if isinstance(found, str) else found
        yield Text(english, plural, context or "")
