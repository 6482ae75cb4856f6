"""The languages that a program may be written in."""

from bots_sandbox.languages.base import CompiledLanguage, Language
from bots_sandbox.languages.c import C, Cpp
from bots_sandbox.languages.csharp import CSharp
from bots_sandbox.languages.executable import Executable
from bots_sandbox.languages.go import Go
from bots_sandbox.languages.java import Java
from bots_sandbox.languages.javascript import JavaScript
from bots_sandbox.languages.python import Python
from bots_sandbox.languages.rust import Rust
from bots_sandbox.languages.typescript import TypeScript

# A worker tests them in this order, so those that take longest come last.
_KINDS = (Python, JavaScript, Java, C, Cpp, Executable, Rust, TypeScript, CSharp, Go)
LANGUAGES: dict[str, Language] = {kind.name: kind() for kind in _KINDS}

__all__ = ["LANGUAGES", "CompiledLanguage", "Language"]
