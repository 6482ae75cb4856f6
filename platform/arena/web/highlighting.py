"""Users' source as HTML, coloured by Pygments for as long as that is quick."""

import posixpath
import time
from collections.abc import Iterator
from html import escape

from django.utils.safestring import SafeString
from pygments.lexer import Lexer, include
from pygments.lexers.c_cpp import CppLexer
from pygments.lexers.configs import TOMLLexer
from pygments.lexers.data import JsonLexer
from pygments.lexers.dotnet import CSharpLexer
from pygments.lexers.go import GoLexer
from pygments.lexers.javascript import JavascriptLexer, TypeScriptLexer
from pygments.lexers.jvm import JavaLexer
from pygments.lexers.python import PythonLexer
from pygments.lexers.rust import RustLexer
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    _TokenType,
    is_token_subtype,
)

MAX_SECONDS_PER_PAGE = 0.4
_MAX_HIGHLIGHTED_LENGTH, _MAX_NUMBERED = 60_000, 10_000


class _QuickCppLexer(CppLexer):
    """A C++ lexer without the rules that find functions, which take minutes on a long row of words."""

    tokens = {"root": [include("whitespace"), include("statements"), ("[{};]", Punctuation)]}


_LEXERS: dict[str, type[Lexer]] = {
    ".py": PythonLexer,
    ".java": JavaLexer,
    ".cs": CSharpLexer,
    ".go": GoLexer,
    ".rs": RustLexer,
    **dict.fromkeys((".ts", ".mts", ".cts"), TypeScriptLexer),
    ".json": JsonLexer,
    ".toml": TOMLLexer,
    **dict.fromkeys((".js", ".mjs", ".cjs"), JavascriptLexer),
    **dict.fromkeys((".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"), _QuickCppLexer),
}
_CLASSES = [
    (Comment.Preproc, "keyword"),
    (Comment.PreprocFile, "string"),
    (Comment, "comment"),
    (Keyword, "keyword"),
    (Operator.Word, "keyword"),
    (String, "string"),
    (Number, "constant"),
    (Name.Builtin, "constant"),
    (Name.Function, "defined"),
    (Name.Class, "defined"),
]


def split_lines(text: str) -> list[str]:
    """Splits a text into lines as a compiler counts them. `splitlines` also splits at form feeds."""
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n") if text else []


class Highlighter:
    """Colours one page's files. Some texts take a lexer long, so once time is up the rest stays plain."""

    def __init__(self) -> None:
        self._seconds_left = MAX_SECONDS_PER_PAGE

    def listing(self, path: str, text: str) -> SafeString:
        """Writes a whole file, in lines that the style sheet numbers."""
        if text.count("\n") > _MAX_NUMBERED:
            return SafeString(escape(text))
        return SafeString("".join(f'<span class="line">{line}\n</span>' for line in self.lines(path, text)))

    def lines(self, path: str, text: str) -> list[SafeString]:
        plain = split_lines(text)
        lines = [""]
        for name, piece in self._pieces(path, "\n".join(plain) + "\n"):
            for number, part in enumerate(piece.split("\n")):
                if number:
                    lines.append("")
                lines[-1] += f'<span class="{name}">{escape(part)}</span>' if name and part else escape(part)
        return [SafeString(line) for line in lines[: len(plain)]]

    def _pieces(self, path: str, text: str) -> Iterator[tuple[str, str]]:
        done, lexer = 0, _LEXERS.get(posixpath.splitext(path)[1].lower())
        if lexer and len(text) <= _MAX_HIGHLIGHTED_LENGTH and self._seconds_left > 0:
            tokens = lexer().get_tokens_unprocessed(text)
            deadline = time.thread_time() + self._seconds_left
            for _, kind, piece in tokens:
                if time.thread_time() > deadline or not text.startswith(piece, done):
                    break
                done += len(piece)
                yield _class_of(kind), piece
            self._seconds_left = deadline - time.thread_time()
        yield "", text[done:]


def _class_of(kind: _TokenType) -> str:
    return next((name for parent, name in _CLASSES if is_token_subtype(kind, parent)), "")
