"""Names the kinds of file that people send by mistake."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NoReturn

from bots_sandbox.errors import BadUpload

WHAT_TO_SEND = (
    "Send source code in Python, JavaScript, Java, C or C++, or a static Linux executable: "
    "one file, or a zip or tar of the bot's folder."
)

_NEAR_MISSES = {
    rb"Rar!\x1a": "a RAR archive",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive",
    rb"PK\x03\x04|\x1f\x8b": "an archive inside an archive",
    rb"MZ.{0,60}\0": "a Windows program",
    rb"L\0\0\0\x01\x14\x02\0": "a Windows shortcut",
    rb"\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe\0\0\0[\x01-\x09]": "a macOS program",
    rb"\xca\xfe\xba\xbe": "compiled Java",
    rb"..\r\n[\0-\3]\0\0\0": "compiled Python",
    rb"#![^\n]{0,40}\b(ba|z)?sh\b": "a shell script",
}
_DOCUMENTS = {
    rb"%PDF": "a PDF document",
    rb"\{\\rtf": "a rich text (RTF) document",
    rb"\xd0\xcf\x11\xe0": "an office document",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb"(?i)\s*<(!doctype html|html)": "a web page",
}
_OTHER_LANGUAGES = {".cs": "C#", ".go": "Go", ".hs": "Haskell", ".kt": "Kotlin", ".rs": "Rust", ".zig": "Zig"}
_OTHER_SCRIPTS = {".lua": "Lua", ".php": "PHP", ".pl": "Perl", ".rb": "Ruby"}


def refuse_known_mistakes(name: str, content: bytes, shown: str) -> None:
    _refuse_signatures(_DOCUMENTS, content, shown)
    _refuse_near_misses(name, content, shown)


def refuse_codeless(files: Mapping[str, bytes]) -> NoReturn:
    """Says what an archive holds instead of a program."""
    if "[Content_Types].xml" in files or "mimetype" in files:
        raise BadUpload(f"The file is an office document. {WHAT_TO_SEND}")
    for path in sorted(files):
        _refuse_near_misses(path, files[path], path)
    raise BadUpload(f"{'There is no program in it' if files else 'It is empty'}. {WHAT_TO_SEND}")


def _refuse_near_misses(name: str, content: bytes, shown: str) -> None:
    _refuse_signatures(_NEAR_MISSES, content, shown)
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".ipynb" or (content[:100].lstrip().startswith(b"{") and b'"nbformat"' in content):
        raise BadUpload(f"{shown} is a Jupyter notebook. Export it as a Python script (.py), and send that.")
    if suffix == ".ts":
        raise BadUpload(f"{shown} is TypeScript. Compile it to JavaScript, and send that.")
    if suffix in _OTHER_LANGUAGES:
        kind = _OTHER_LANGUAGES[suffix]
        raise BadUpload(f"{shown} is {kind} source. Build a static Linux executable from it, and send that.")
    if suffix in _OTHER_SCRIPTS:
        raise BadUpload(f"{shown} is {_OTHER_SCRIPTS[suffix]}, which can't be run here. {WHAT_TO_SEND}")


def _refuse_signatures(kinds: Mapping[bytes, str], content: bytes, shown: str) -> None:
    for signature, kind in kinds.items():
        if re.match(signature, content[:1000], re.DOTALL):
            raise BadUpload(f"{shown} is {kind}. {WHAT_TO_SEND}")
