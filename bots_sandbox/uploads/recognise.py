"""Names the kinds of file that people send by mistake."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NoReturn

from bots_sandbox.errors import BadUpload
from bots_sandbox.messages import message
from bots_sandbox.uploads.signs import excerpts, knows_protocol

WHAT_TO_SEND = message("what_to_send")

_NEAR_MISSES = {
    rb"Rar!\x1a": "is_rar",
    rb"7z\xbc\xaf": "is_seven_zip",
    rb"\x28\xb5\x2f\xfd": "is_zstandard",
    rb"PK\x03\x04|\x1f\x8b": "is_nested_archive",
    rb"MZ.{0,60}\0": "is_windows_program",
    rb"L\0\0\0\x01\x14\x02\0": "is_windows_shortcut",
    rb"\xcf\xfa\xed\xfe|\xca\xfe\xba\xbe\0\0\0[\x01-\x09]": "is_macos_program",
    rb"\xca\xfe\xba\xbe": "is_compiled_java",
    rb"..\r\n[\0-\3]\0\0\0": "is_compiled_python",
    rb"#![^\n]{0,40}\b(ba|z)?sh\b": "is_shell_script",
}
_DOCUMENTS = {
    rb"%PDF": "is_pdf",
    rb"\{\\rtf": "is_rich_text",
    rb"\xd0\xcf\x11\xe0": "is_office_document",
    rb"\x89PNG|\xff\xd8\xff": "is_picture",
    rb"(?i)\s*<(!doctype html|html)": "is_web_page",
}
_OTHER_LANGUAGES = {".hs": "Haskell", ".kt": "Kotlin", ".zig": "Zig"}
_OTHER_SCRIPTS = {".lua": "Lua", ".php": "PHP", ".pl": "Perl", ".rb": "Ruby"}
_OTHER_SOURCES = (".ipynb", *_OTHER_LANGUAGES, *_OTHER_SCRIPTS)
_ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst")


def refuse_known_mistakes(name: str, content: bytes, shown: str) -> None:
    _refuse_signatures(_DOCUMENTS, content, shown)
    _refuse_near_misses(name, content, shown)


def refuse_other_formats(content: bytes, shown: str) -> None:
    """Refuses a file whose first bytes show that it is no source."""
    _refuse_signatures(_DOCUMENTS | _NEAR_MISSES, content, shown)


def refuse_codeless(files: Mapping[str, bytes]) -> NoReturn:
    """Raises BadUpload for an archive with no program, saying what it holds instead."""
    if "[Content_Types].xml" in files or "mimetype" in files:
        raise BadUpload(message("is_office_document", file=message("the_file"), advice=WHAT_TO_SEND))
    for path in sorted(files, key=lambda path: (_likelihood_rank(path), path.count("/"), path)):
        if path.lower().endswith(".jar"):
            raise BadUpload(message("is_compiled_java", file=path, advice=WHAT_TO_SEND))
        # Office documents and many data files are zips or gzips too.
        is_packed_data = files[path].startswith((b"PK", b"\x1f\x8b")) and PurePosixPath(path).suffix
        if path.lower().endswith(_ARCHIVES) or not is_packed_data:
            _refuse_near_misses(path, files[path], path)
        if path.lower().endswith(_ARCHIVES):
            raise BadUpload(message("is_nested_archive", file=path, advice=WHAT_TO_SEND))
    raise BadUpload(message("archive_without_program" if files else "archive_empty", advice=WHAT_TO_SEND))


def refuse_bot_in_other_form(files: Mapping[str, bytes]) -> None:
    """Refuses a bot that is a notebook or in another language. Call it if no other file can be the bot."""
    paths = [path for path in files if path.lower().endswith(_OTHER_SOURCES) and "node_modules/" not in path]
    for path, source in excerpts(files, paths).items():
        if knows_protocol(source.replace(b"\\n", b"\n")):  # a notebook is JSON, with its line ends escaped
            _refuse_near_misses(path, source, path)


def _likelihood_rank(path: str) -> int:
    """Puts first what most likely holds the bot: source, then an archive, then anything else."""
    return 0 if path.lower().endswith(_OTHER_SOURCES) else 1 if path.lower().endswith(_ARCHIVES) else 2


def _refuse_near_misses(name: str, content: bytes, shown: str) -> None:
    _refuse_signatures(_NEAR_MISSES, content, shown)
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".ipynb" or (content[:100].lstrip().startswith(b"{") and b'"nbformat"' in content):
        raise BadUpload(message("is_notebook", file=shown))
    if suffix in _OTHER_LANGUAGES:
        raise BadUpload(message("is_other_source", file=shown, language=_OTHER_LANGUAGES[suffix]))
    if suffix in _OTHER_SCRIPTS:
        raise BadUpload(
            message("is_other_script", file=shown, language=_OTHER_SCRIPTS[suffix], advice=WHAT_TO_SEND)
        )


def _refuse_signatures(codes: Mapping[bytes, str], content: bytes, shown: str) -> None:
    for signature, code in codes.items():
        if re.match(signature, content[:1000], re.DOTALL):
            raise BadUpload(message(code, file=shown, advice=WHAT_TO_SEND))
