"""Reads and writes each app's Serbian catalog, `locale/sr.po`. A running site needs none of this."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from django.apps import apps

_PLURAL_RULE = "n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<12 || n%100>14) ? 1 : 2"
_HEADER = f"""# Serbian in Cyrillic; Latin is derived. Model-written. See docs/contributors/translation.md.
msgid ""
msgstr ""
"Language: sr\\n"
"Content-Type: text/plain; charset=utf-8\\n"
"Plural-Forms: nplurals=3; plural={_PLURAL_RULE};\\n"

"""


class Text(NamedTuple):
    """A text that the source code has marked for translation."""

    english: str
    plural: str = ""
    context: str = ""

    @property
    def key(self) -> str:
        """The key by which gettext looks it up."""
        return f"{self.context}\x04{self.english}" if self.context else self.english

    @property
    def blank(self) -> tuple[str, ...]:
        return ("", "", "") if self.plural else ("",)


Translations = dict[Text, tuple[str, ...]]


def app_folders() -> dict[str, Path]:
    return {
        Path(app.path).name: Path(app.path) for app in apps.get_app_configs() if app.name.startswith("arena.")
    }


def catalog_path(folder: Path) -> Path:
    return folder / "locale" / "sr.po"


def read_catalog(folder: Path) -> Translations:
    """Reads an app's catalog. An entry that an editor has marked as fuzzy counts as blank."""
    if not catalog_path(folder).exists():
        return {}
    source = io.StringIO(catalog_path(folder).read_text("utf-8-sig"))
    found = {}
    for entry in read_po(source, abort_invalid=True):
        if entry.id:
            english, plural = (entry.id, "") if isinstance(entry.id, str) else entry.id
            text = Text(english, plural, entry.context or "")
            forms = (entry.string,) if isinstance(entry.string, str) else tuple(entry.string or ())
            found[text] = text.blank if entry.fuzzy else forms
    return found


def write_catalog(folder: Path, entries: Iterable[tuple[Text, tuple[str, ...]]]) -> None:
    """Writes an app's catalog, without dates and line numbers, so that it changes only when a text does."""
    catalog = Catalog(locale="sr")
    for text, forms in entries:
        if text.plural:
            entry = catalog.add((text.english, text.plural), forms, context=text.context or None)
        else:
            entry = catalog.add(text.english, forms[0], context=text.context or None)
        entry.flags.clear()
    body = io.BytesIO()
    write_po(body, catalog, width=0, omit_header=True)
    catalog_path(folder).parent.mkdir(exist_ok=True)
    catalog_path(folder).write_bytes(_HEADER.encode() + body.getvalue().rstrip() + b"\n")


def site_translations() -> Translations:
    return {
        text: forms
        for folder in app_folders().values()
        for text, forms in read_catalog(folder).items()
        if all(forms)
    }
