"""Users' Markdown as HTML that can run nothing and loads nothing.

A short text can stand for a huge page: a table's short rows are filled with cells, and a link is written out
at each use. So a text has a budget of parsing steps and of HTML, both in proportion to its length.
"""

import functools
import re
from html import unescape

from django.utils.html import linebreaks
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from arena.web.refusal import Refusal
from arena.web.text import tidy_text

BASE_STEPS, STEPS_PER_CHARACTER = 4000, 1
BASE_BYTES, BYTES_PER_CHARACTER = 40_000, 8
CACHED_TEXTS = 64
"""Each has at most 80 kB of text and 200 kB of HTML, so the cache stays under 18 MB."""
_ALIGNMENTS = {"text-align:right": "end"}


class _TooCostly(Exception):
    """The text has used up its budget."""


class _Budget:
    def __init__(self, amount: int) -> None:
        self._left = amount

    def spend(self, amount: int = 1) -> None:
        self._left -= amount
        if self._left < 0:
            raise _TooCostly


class _CountedTokens(list[Token]):
    """Spends a step on each token, since one call of the table's rule may add any number."""

    def __init__(self, steps: _Budget) -> None:
        self._steps = steps

    def append(self, token: Token) -> None:
        self._steps.spend()
        super().append(token)


def _count_tokens(state: StateCore) -> None:
    state.tokens = _CountedTokens(state.env["steps"])


def _count_step(state: StateBlock | StateInline, *_position: object) -> bool:
    """A rule that matches nothing. It is tried first wherever the parser looks for something."""
    state.env["steps"].spend()
    return False


_READER = MarkdownIt("js-default", {"html": False, "breaks": True, "maxNesting": 20}).disable("image")
_READER.core.ruler.before("block", "count", _count_tokens)
_READER.block.ruler.before("table", "count", _count_step, {"alt": ["paragraph", "reference", "blockquote"]})
_READER.inline.ruler.before("text", "count", _count_step)


def tidy_markdown(text: str, longest: int, field: str) -> str:
    """Returns the text to store. Raises Refusal if it is too long, or too costly to show."""
    text = tidy_text(text, longest, field)
    if _rendered(text) is None:
        problem = _("That has too many table cells, links or other formatting to show. Make it simpler.")
        raise Refusal(problem, field)
    return text


def markdown_html(text: str) -> SafeString:
    """Renders a stored text. One that is too costly, which earlier releases took, is shown as typed."""
    html = _rendered(text)
    return SafeString(linebreaks(text, autoescape=True) if html is None else html.decode())


def plain_excerpt(text: str, max_length: int) -> str:
    """Returns the start of a stored text as plain lines, without its formatting."""
    words = unescape(re.sub("<[^>]*>", "", markdown_html(text)))  # the text's own brackets are escaped
    return Truncator("\n".join(filter(None, map(str.strip, words.splitlines())))).chars(max_length)


@functools.lru_cache(CACHED_TEXTS)
def _rendered(text: str) -> bytes | None:
    """Returns the HTML, or None if it is too costly. As bytes, it takes less memory in the cache."""
    max_bytes = BASE_BYTES + BYTES_PER_CHARACTER * len(text)
    try:
        tokens = _READER.parse(text, {"steps": _Budget(BASE_STEPS + STEPS_PER_CHARACTER * len(text))})
        _fit_to_page(tokens, _Budget(max_bytes))
    except _TooCostly:
        return None
    html: bytes = _READER.renderer.render(tokens, _READER.options, {}).encode()
    return html if len(html) <= max_bytes else None


def _fit_to_page(tokens: list[Token], link_bytes: _Budget) -> None:
    for token in tokens:
        if token.type in ("heading_open", "heading_close") and token.tag == "h1":
            token.tag = "h2"  # the page has its own title
        if alignment := _ALIGNMENTS.get(str(token.attrs.pop("style", ""))):  # the CSP allows no style here
            token.attrSet("class", alignment)
        for child in token.children or ():
            if child.type == "link_open":
                child.attrSet("rel", "nofollow ugc noopener")
                link_bytes.spend(sum(len(str(value)) for value in child.attrs.values()))
