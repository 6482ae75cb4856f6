"""Stores and translates the messages of the engine and the sandbox, which have a code and parameters."""

from typing import Any

from django.utils.translation import gettext

import bots_sandbox.messages
import tablic.messages
from bots_sandbox import LANGUAGES

TEXTS = bots_sandbox.messages.TEXTS | tablic.messages.TEXTS


def to_json(message: object) -> dict[str, Any] | None:
    """Gives a message's or an error's code and parameters, for a JSON field. None if it has no code."""
    if not (code := getattr(message, "code", None)):
        return None
    parameters = getattr(message, "parameters", {})
    return {"code": code, "parameters": {name: to_json(each) or each for name, each in parameters.items()}}


def translated(message: object, english: str = "") -> str:
    """Writes a message, an error or what `to_json` gave in the active language.

    `english` is the stored text, which is all there is of a message that was stored without a code.
    """
    coded = message if isinstance(message, dict) else to_json(message)
    try:
        return _written(coded) if coded else gettext(english or str(message or ""))
    except KeyError:  # a newer worker wrote it
        return english


def _written(coded: dict[str, Any]) -> str:
    parameters = coded["parameters"].items()
    return gettext(TEXTS[coded["code"]]) % {
        name: _written(each) if isinstance(each, dict) else each for name, each in parameters
    }


def language_title(name: str) -> str:
    return translated(LANGUAGES[name].title)
