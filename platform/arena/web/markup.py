"""Users' Markdown as HTML that can run nothing and loads nothing."""

import functools

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

_READER = MarkdownIt("js-default", {"html": False, "breaks": True, "maxNesting": 20}).disable("image")
_ALIGNMENTS = {"text-align:right": "end"}


@functools.lru_cache(128)
def markdown_html(text: str) -> SafeString:
    tokens = _READER.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close") and token.tag == "h1":
            token.tag = "h2"  # the page has its own title
        if alignment := _ALIGNMENTS.get(str(token.attrs.pop("style", ""))):  # the CSP allows no style here
            token.attrSet("class", alignment)
        for child in token.children or ():
            if child.type == "link_open":
                child.attrSet("rel", "nofollow ugc noopener")
    return SafeString(_READER.renderer.render(tokens, _READER.options, {}))
