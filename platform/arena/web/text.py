"""Tidies the names and texts that users type, and searches them."""

import re
import unicodedata

import cyrtranslit
from django.db.models import Q
from django.utils.translation import gettext as _

from arena.web.refusal import Refusal

_MAX_SEARCH_WORDS = 20
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))  # some scripts and emoji need them


def tidy_name(name: str, longest: int) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    visible = name.translate(_JOINERS)
    if not visible or len(name) > longest or not visible.isprintable():
        raise Refusal(_("A name is 1 to %(longest)s visible characters.") % {"longest": longest}, "name")
    return name


def tidy_text(text: str, longest: int, field: str) -> str:
    """Returns some lines of prose with plain line ends, and without control characters."""
    text = re.sub("[\0-\x08\x0b-\x1f\x7f]", "", "\n".join(text.splitlines())).strip()
    if len(text) > longest:
        message = _("That is %(length)s characters long. The maximum is %(longest)s.")
        raise Refusal(message % {"length": len(text), "longest": longest}, field)
    return text


def searchable(text: str) -> str:
    """Drops case, accents and script, which SQLite can't ignore by itself: `cika` finds Čika and Чика."""
    latin = cyrtranslit.to_latin(text.casefold(), "sr").replace("đ", "dj")
    plain = unicodedata.normalize("NFKD", latin)
    return "".join(each for each in plain if each.isprintable() and not unicodedata.combining(each))


def search_text(text: str) -> str:
    """Returns what to store for a search. People type đ as dj or as d, so it holds both spellings."""
    with_d = re.sub("[đђ]", "d", text.casefold())
    return "\n".join(dict.fromkeys([searchable(text), searchable(with_d)]))


def has_words(field: str, search: str) -> Q:
    """Matches rows whose `search_text` holds each of the words, in any order: `ana/mine` or `mine (ana)`."""
    text = searchable(search.strip())
    words = re.findall(r"[^\s/(),:]+", text)[:_MAX_SEARCH_WORDS] or [text]
    return Q(*((f"{field}__contains", word) for word in words))
