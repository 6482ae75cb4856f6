"""The languages that a program may be written in."""

from bots_sandbox.languages.base import CompiledLanguage, Language
from bots_sandbox.languages.c import C, Cpp
from bots_sandbox.languages.executable import Executable
from bots_sandbox.languages.java import Java
from bots_sandbox.languages.javascript import JavaScript
from bots_sandbox.languages.python import Python

LANGUAGES: dict[str, Language] = {
    language.name: language for language in (Python(), JavaScript(), Java(), C(), Cpp(), Executable())
}

__all__ = ["LANGUAGES", "CompiledLanguage", "Language"]
