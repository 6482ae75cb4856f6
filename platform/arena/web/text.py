"""Users' names for things."""

import unicodedata

from django.utils.translation import gettext as _

from arena.web.refusal import Refusal

_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))  # some scripts and emoji need them


def tidy_name(name: str, longest: int) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    visible = name.translate(_JOINERS)
    if not visible or len(name) > longest or not visible.isprintable():
        raise Refusal(_("A name is 1 to %(longest)s visible characters.") % {"longest": longest}, "name")
    return name


def searchable(text: str) -> str:
    """Without case and accents, which SQLite can't ignore by itself: `cika` finds Čika."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in plain if each.isprintable() and not unicodedata.combining(each))
