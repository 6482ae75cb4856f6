"""Names the kinds of file that people send by mistake."""

import re
from pathlib import PurePosixPath

from bots_sandbox.errors import BadUpload

WHAT_TO_SEND = "Send a Python file (.py), or a zip or tar of the bot's folder."

_SIGNATURES = {
    rb"Rar!\x1a": "a RAR archive",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive",
    rb"MZ.{0,60}\0": "a Windows program",
    rb"\x7fELF": "a compiled Linux program",
    rb"\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe": "a compiled program",
    rb"%PDF": "a PDF document",
    rb"\{\\rtf": "a rich text (RTF) document",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb"(?i)\s*<(!doctype html|html)": "a web page",
}
_OTHER_LANGUAGES = {
    ".js": "JavaScript",
    ".ts": "TypeScript",
    ".java": "Java",
    ".c": "C",
    ".cc": "C++",
    ".cpp": "C++",
    ".cs": "C#",
    ".go": "Go",
    ".rs": "Rust",
}


def refuse_known_mistakes(name: str, content: bytes) -> None:
    suffix = PurePosixPath(name).suffix.lower()
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, content[:1000], re.DOTALL):
            raise BadUpload(f"This is {kind}. {WHAT_TO_SEND}")
    if suffix == ".ipynb" or (content.lstrip().startswith(b"{") and b'"nbformat"' in content):
        raise BadUpload("This is a Jupyter notebook. Export it as a Python script (.py), and send that.")
    if suffix in _OTHER_LANGUAGES:
        raise BadUpload(f"This is {_OTHER_LANGUAGES[suffix]} source, which can't be run here. {WHAT_TO_SEND}")
