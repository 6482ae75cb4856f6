"""Finds text that a reader would see, but that was never marked for translation."""

import ast
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path

from django.template.base import Lexer, TokenType

from arena.translation.catalogs.extraction import MARKERS, python_files, template_files

_SAME_IN_SERBIAN = re.compile(r"Tablić Arena|\b(?:API|CPU|CSV|Elo|JSON|[KMG]iB|ms|SHA-256|TOML)\b")
_LOOSE_ATTRIBUTE = re.compile(r'[\w-]+="[^"]*"')  # a template may be included inside a tag
_CODE = {"code", "kbd", "pre", "samp", "script", "style"}
_EMPTY = {"br", "hr", "img", "input", "link", "meta"}
_SHOWN_ATTRIBUTES = {"alt", "aria-label", "aria-description", "hx-confirm", "label", "placeholder", "title"}
_WORDY_FILTER = re.compile(
    r"""\|(?:pluralize|(?:default|default_if_none|yesno):["'][^"']*[A-Z ][^"']*["'])"""
)
_SHOWN_CALLS = re.compile(
    r"Refusal|TooMany|PermissionDenied|(\w+\.)?ValidationError|messages\.\w+|.*\.add_error"
)
_SHOWN_IN_FORMS = {"label", "help_text", "empty_label", "labels", "help_texts"}


def unmarked_texts(folder: Path) -> Iterator[str]:
    for path in template_files(folder):
        for text in unmarked_in_template(path.read_text("utf-8")):
            yield f"not marked, in {path.relative_to(folder)}: {text!r}"
    for path in python_files(folder):
        for text in unmarked_in_python(path.read_text("utf-8"), is_form="forms" in path.stem):
            yield f"not marked, in {path.relative_to(folder)}: {text!r}"


def unmarked_in_template(source: str) -> list[str]:
    markup, found, is_skipping = [], [], False
    block_ends = []
    for token in Lexer(source).tokenize():
        tag = token.contents.split()[0] if token.token_type == TokenType.BLOCK else ""
        if tag.removeprefix("end") in ("blocktranslate", "blocktrans", "comment"):
            is_skipping = not tag.startswith("end")
        elif is_skipping:
            continue
        elif token.token_type == TokenType.TEXT:
            markup.append(token.contents)
        elif token.token_type == TokenType.VAR:
            found += _WORDY_FILTER.findall(token.contents)
            markup.append("0")
        elif tag == "block":
            names_a_style = token.contents.split()[1] in ("width", "class")
            markup.append("<code>" if names_a_style else " ")
            block_ends.append("</code>" if names_a_style else " ")
        else:
            markup.append(block_ends.pop() if tag == "endblock" else " ")
    reader = _VisibleText()
    reader.feed("".join(markup))
    reader.close()
    texts = (_LOOSE_ATTRIBUTE.sub("", text) for text in reader.texts)
    return found + [" ".join(text.split()) for text in texts if _has_words(text)]


class _VisibleText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self._exempt: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _CODE or ("translate", "no") in attrs or self._exempt:
            self._exempt += [] if tag in _EMPTY else [tag]
        else:
            self.texts += [value for name, value in attrs if value and name in _SHOWN_ATTRIBUTES]

    def handle_endtag(self, tag: str) -> None:
        if self._exempt[-1:] == [tag]:
            self._exempt.pop()

    def handle_data(self, data: str) -> None:
        if not self._exempt:
            self.texts.append(data)


def unmarked_in_python(source: str, is_form: bool = False) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.JoinedStr) and any(map(_is_marker, ast.walk(node))):
            yield ast.unparse(node)  # the extractor can't see into an f-string
        elif isinstance(node, ast.Call) and _is_marker(node):
            yield from (ast.unparse(each) for each in node.args[:1] if isinstance(each, ast.JoinedStr))
        elif isinstance(node, ast.Call) and _SHOWN_CALLS.fullmatch(ast.unparse(node.func)):
            yield from (text for each in node.args for text in _bare_strings(each) if " " in text)
        elif is_form and isinstance(node, ast.keyword | ast.Assign) and _name_set(node) in _SHOWN_IN_FORMS:
            yield from _bare_strings(node.value)


def _name_set(node: ast.keyword | ast.Assign) -> str | None:
    return node.arg if isinstance(node, ast.keyword) else ast.unparse(node.targets[0])


def _is_marker(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in MARKERS


def _bare_strings(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Constant) and isinstance(node.value, str) and _has_words(node.value):
        yield node.value
    elif not _is_marker(node) and not isinstance(node, ast.Subscript):
        for child in node.values if isinstance(node, ast.Dict) else ast.iter_child_nodes(node):
            yield from _bare_strings(child)


def _has_words(text: str) -> bool:
    return bool(re.search(r"[^\W\d_]{2}", _SAME_IN_SERBIAN.sub("", text)))
