"""The pages under docs/, as the site shows them.

Serbian comes from the catalog, a paragraph at a time, so a change to the English shows up as untranslated.
"""

import functools
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.urls import reverse
from django.utils import translation
from django.utils.html import escape
from django.utils.safestring import mark_safe
from markdown_it import MarkdownIt
from markdown_it.token import Token

TRANSLATED = ("rules", "first-bot", "protocol")
CONTEXT = "manual"

FOLDER = settings.MANUAL_FOLDER

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


class ManualPage(NamedTuple):
    title: str
    html: str
    sections: list[tuple[str, str]]
    """The anchor and the heading of each section."""
    language: str


@functools.cache
def _paths() -> dict[str, Path]:
    """Returns each page's file by its name. Its folder says who it is for, and is not part of its URL."""
    return {path.stem: path for path in FOLDER.glob("*/*.md")}


def page_names(reader: str | None = None) -> list[str]:
    return sorted(name for name, path in _paths().items() if reader in (None, path.parent.name))


@functools.cache
def english_title(name: str) -> str:
    return _source(name).partition("\n")[0].lstrip("# ").replace("`", "")


def paragraphs(name: str) -> Iterator[str]:
    """Yields the texts to translate: paragraphs, headings, items and cells, unless only code or figures."""
    for token in _MARKDOWN.parse(_source(name)):
        if token.type == "inline" and re.search("[a-z]{2}", re.sub("`.*?`", "", _one_line(token))):
            yield _one_line(token)


@functools.cache
def rendered(name: str, language: str) -> ManualPage:
    language = language if name in TRANSLATED else settings.LANGUAGE_CODE
    tokens, headings = _MARKDOWN.parse(_source(name)), []
    for before, token in pairwise(tokens):
        token.attrs.pop("style", None)  # a column's alignment, which the site's policy would block
        if token.type != "inline":
            continue
        with translation.override(language):
            shown = translation.pgettext(CONTEXT, _one_line(token))
            note = "" if language == settings.LANGUAGE_CODE else translation.gettext("(in English)")
        token.children = list(_for_the_site(_MARKDOWN.parseInline(shown)[0].children or [], note))
        if before.type == "heading_open":
            # As on GitHub, and from the English, so that one link serves every language.
            anchor = before.attrs["id"] = re.sub(r"[^\w -]", "", token.content.lower()).replace(" ", "-")
            headings.append((before.tag, anchor, "".join(each.content for each in token.children)))
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    # Anything that scrolls sideways must be focusable, so that it can be scrolled by keyboard.
    html = html.replace("<table>", '<div class="scrolls" tabindex="0"><table>')
    html = html.replace("</table>", "</table></div>").replace("<pre>", '<pre tabindex="0">')
    sections = [(anchor, text) for tag, anchor, text in headings if tag == "h2"]
    return ManualPage(headings[0][2], mark_safe(html), sections, language)


def with_addresses(page: ManualPage, site: str, kit: str) -> ManualPage:
    """Fills this site's addresses into a page's commands, so that they can be pasted as they are."""
    html = page.html.replace("KIT_URL", escape(kit))
    html = html.replace("tablic login http://127.0.0.1:8000", f"tablic login {escape(site)}")
    return page._replace(html=mark_safe(html))


def _for_the_site(inline: list[Token], english_note: str) -> Iterator[Token]:
    """Points links at the site's pages, and drops images and links to other files of the repository.

    A link to a page that is not translated is followed by `english_note`.
    """
    is_unlinked = is_english = False
    for token in inline:
        if token.type == "link_open":
            href = str(token.attrs["href"])
            address = _address(href)
            token.attrs["href"], is_unlinked = address or "", address is None
            is_english = bool(address) and Path(urlsplit(href).path).stem not in ("", *TRANSLATED)
        if token.type != "image" and not (is_unlinked and token.type in ("link_open", "link_close")):
            yield token
        if token.type == "link_close" and is_english and english_note:
            yield Token("text", "", 0, content=f" {english_note}")


def _address(href: str) -> str | None:
    link = urlsplit(href)
    if link.scheme or not link.path:
        return href
    name = Path(link.path).name.removesuffix(".md")
    if name not in _paths():
        return None
    return reverse("manual", args=[name], fragment=link.fragment or None)


def _source(name: str) -> str:
    return _paths()[name].read_text("utf-8")


def _one_line(token: Token) -> str:
    return " ".join(token.content.split())
