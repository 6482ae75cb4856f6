"""The languages that a program may be written in."""

from bots_sandbox.languages.base import Language, Launch
from bots_sandbox.languages.python import Python

LANGUAGES: dict[str, Language] = {language.name: language for language in (Python(),)}

__all__ = ["LANGUAGES", "Language", "Launch"]
