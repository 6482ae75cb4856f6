"""Turns the messages and errors of the engine and the sandbox into phrases."""

from django.utils.translation import gettext

from arena.translation.phrases import Phrase, say
from bots_sandbox import LANGUAGES


def to_json(message: object) -> Phrase | None:
    """Gives a message's or an error's code and parameters, for a JSON field. None if it has no code."""
    if not (code := getattr(message, "code", None)):
        return None
    parameters = getattr(message, "parameters", {})
    return {"code": code, "parameters": {name: to_json(each) or each for name, each in parameters.items()}}


def translated(message: object, english: str = "") -> str:
    """Translates a message, an error or the result of `to_json` into the active language.

    `english` is the stored text, which is used if the message has no known code.
    """
    coded = message if isinstance(message, dict) else to_json(message)
    try:
        return say(coded) if coded else gettext(english or str(message or ""))
    except KeyError:  # a newer worker wrote it
        return english


def language_title(name: str) -> str:
    return translated(LANGUAGES[name].title)
