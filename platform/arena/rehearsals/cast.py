"""The made-up students, and the files that they hand in."""

import io
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from bots_sandbox.program import zip_files
from tablic.starters import STARTERS

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_BOTS = Path(__file__).with_name("sample_bots")
_DISGUISE = {
    "gain": "profit",
    "exposure": "danger",
    "remaining": "rest",
    "outlook": "rate",
    "shortlist": "top",
}


class File(NamedTuple):
    name: str
    content: bytes


def _bot(name: str) -> Callable[[], File]:
    return lambda: File("bot.py", (_BOTS / f"{name}.py").read_bytes())


def _with_report(name: str) -> Callable[[], File]:
    return lambda: File("bot.zip", zip_files({"bot.py": _bot(name)().content, "report.pdf": _report()}))


def _report() -> bytes:
    from PIL import Image, ImageDraw  # only the making of a rehearsal pays for it

    page, file = Image.new("L", (595, 842), "white"), io.BytesIO()
    ImageDraw.Draw(page).text(
        (70, 80), "A sample report\n\nA student would describe their bot here.", font_size=20
    )
    page.save(file, "PDF")
    return file.getvalue()


def _disguised_copy() -> File:
    """Gives the strong bot with other names, and without its comments."""
    source = re.sub(r'(?m)^ *""".*"""\n|  # .*', "", _bot("strong")().content.decode())
    return File("bot.py", re.sub(r"\w+", lambda word: _DISGUISE.get(word[0], word[0]), source).encode())


def _broken() -> File:
    return File("bot.py", _bot("weak")().content.replace(b"-> Move:", b"-> Move"))


def _starter() -> File:
    return File("bot.py", STARTERS["python"].read_bytes())


class Part(NamedTuple):
    name: "StrOrPromise"
    shows: "StrOrPromise"
    uploads: tuple[Callable[[], File], ...] = ()


ABSENT, LATE, TEAM, TEAMMATE = "absent", "late", "team", "teammate"
LATE_BOT = _bot("late")
CAST = {
    "strong": Part(_("Sample: strong"), _("Hands in a good bot, with a report."), (_with_report("strong"),)),
    "average": Part(_("Sample: average"), _("Hands in a bot that takes what it can."), (_bot("average"),)),
    "weak": Part(_("Sample: weak"), _("Hands in a bot that plays at random."), (_bot("weak"),)),
    "improved": Part(
        _("Sample: improved"),
        _("Hands in a weak bot, and then a better one."),
        (_bot("first_try"), _bot("improved")),
    ),
    LATE: Part(_("Sample: late"), _("Hands in a good bot just after each milestone's deadline.")),
    "broken": Part(_("Sample: broken"), _("Hands in a bot that fails its check."), (_broken,)),
    "starter": Part(_("Sample: starter"), _("Hands in the starter unchanged."), (_starter,)),
    "copied": Part(
        _("Sample: copied"), _("Hands in the strong bot with its names changed."), (_disguised_copy,)
    ),
    TEAM: Part(_("Sample: team"), _("Hands in a team's bot, with a report."), (_with_report("team"),)),
    TEAMMATE: Part(_("Sample: teammate"), _("Joins that team, and uploads nothing.")),
    "idle": Part(_("Sample: idle"), _("Joins the league, and hands in nothing.")),
    ABSENT: Part(_("Sample: absent"), _("Is on the class list, and never joins.")),
}
