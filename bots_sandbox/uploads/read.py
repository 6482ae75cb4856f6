"""From one file, an archive or a folder to a Program."""

import contextlib
import dataclasses
import re
import sys
from pathlib import Path

from bots_sandbox.cells import SCRIPT_SUFFIX
from bots_sandbox.errors import BadUpload, UnclearEntry
from bots_sandbox.languages import LANGUAGES, Language
from bots_sandbox.languages.python import ENTRY_FUNCTION
from bots_sandbox.messages import message
from bots_sandbox.program import Program
from bots_sandbox.uploads.archives import folder_members, unpack_project
from bots_sandbox.uploads.build_files import declared_entries
from bots_sandbox.uploads.entry import EXECUTABLE, choose_entry, executable_flaw, language_of, own_code
from bots_sandbox.uploads.limits import UploadLimits
from bots_sandbox.uploads.manifest import read_manifest
from bots_sandbox.uploads.members import Project, collect_project
from bots_sandbox.uploads.notebooks import is_notebook, notebook_script, without_commands
from bots_sandbox.uploads.recognise import (
    WHAT_TO_SEND,
    refuse_bot_in_other_form,
    refuse_codeless,
    refuse_known_mistakes,
)
from bots_sandbox.uploads.signs import Uses, excerpts, knows_protocol, reads_input, speaks
from bots_sandbox.uploads.source import is_source, normalise_source

_DEFAULT_LIMITS = UploadLimits()
_MAX_LEFT_OUT = 50
_MAX_NOTEBOOKS = 10
_ABSOLUTE_IMPORT = re.compile(rb"^[ \t]*(?:from|import) ([\w\x80-\xff]+)", re.MULTILINE)
_C_IN_CPP = (LANGUAGES["c"], LANGUAGES["cpp"])


def read_upload(
    name: str, content: bytes, limits: UploadLimits = _DEFAULT_LIMITS, *, entry: str | None = None
) -> Program:
    """Reads a file or an archive, or raises BadUpload with the cause. Nothing is written to disk or run.

    `entry` is the author's choice among the candidates of an earlier UnclearEntry.
    """
    limits.check_packed(len(content))
    project = unpack_project(content, limits)
    if project is not None:
        return _from_project(project, entry)
    limits.check_unpacked(len(content))
    language = language_of(name, content) or LANGUAGES["python"]
    return _from_one_file(name, content, language, message("the_file"))


def read_path(path: Path, limits: UploadLimits = _DEFAULT_LIMITS) -> Program:
    try:
        if path.is_dir():
            project = collect_project(folder_members(path), limits)
            return _from_project(
                project._replace(outer_folders=[path.resolve().name, *project.outer_folders])
            )
        with path.open("rb") as file:
            return read_upload(path.name, file.read(limits.packed + 1), limits)
    except OSError as error:
        raise BadUpload(message("path_unreadable", path=str(error.filename), cause=error.strerror)) from error


def _from_one_file(name: str, content: bytes, language: Language, shown: str) -> Program:
    if is_notebook(name, content):
        language = LANGUAGES["python"]
        script = notebook_script(content, shown)
        return Program(
            {language.usual_entry: script}, language.name, language.usual_entry, sent_as=_printable(name)
        )
    content = _checked_entry(name, content, language, shown)
    # One fixed name, so that a bot saved as random.py doesn't hide the module of that name.
    entry = f"bot{name[-4:].lower()}" if name.lower().endswith((".mjs", ".mts")) else language.usual_entry
    return Program({entry: content}, language.name, entry, sent_as=_printable(name))


def _from_project(project: Project, chosen: str | None = None) -> Program:
    files = {path: _tidy(path, content) for path, content in project.files.items()}
    if notebook := _notebook_entry(files, chosen):
        script = notebook_script(files.pop(notebook), notebook)
        files[notebook[: -len(".ipynb")] + SCRIPT_SUFFIX] = script
        chosen = "/".join([*project.outer_folders, notebook[: -len(".ipynb")] + SCRIPT_SUFFIX])
    files = _inside_own_package(files, project.outer_folders)
    if chosen and chosen not in files:  # an editor gives its path with the outer folders
        chosen = max((path for path in files if chosen.endswith(f"/{path}")), key=len, default=chosen)
    program = _from_files(files, chosen)
    return dataclasses.replace(program, left_out=tuple(map(_printable, project.left_out[:_MAX_LEFT_OUT])))


def _notebook_entry(files: dict[str, bytes], chosen: str | None) -> str | None:
    """Finds the notebook that is the bot. Beside another program, a notebook is only one of its files."""
    notebooks = [
        path for path in sorted(files) if path.lower().endswith(".ipynb") and "node_modules/" not in path
    ]
    if not notebooks:
        return None
    manifest = read_manifest(files)
    if named := chosen or manifest.entry:
        return named if named in notebooks else None
    code = own_code(files)
    sources = files | excerpts(files, [path for path in code if code[path] is not EXECUTABLE])
    uses = Uses(sources, code)
    if manifest.language not in (None, LANGUAGES["python"]) or any(
        code[path] is EXECUTABLE or uses.speaks(path) for path in code
    ):
        return None
    notebooks.sort(key=lambda path: (path.count("/"), Path(path).stem.lower() not in ("bot", "main")))
    scripts = {}
    for path in notebooks[:_MAX_NOTEBOOKS]:
        with contextlib.suppress(BadUpload):
            scripts[path] = notebook_script(files[path], path)
    bots = [path for path, script in scripts.items() if speaks(LANGUAGES["python"], script)]
    if not bots:  # its check, or the reason why it can't be read, then says what is missing
        return None if any(_may_be_a_bot(code[path], sources[path]) for path in code) else notebooks[0]
    if len(bots) > 1 and Path(bots[0]).stem.lower() not in ("bot", "main"):
        raise UnclearEntry(
            message("entry_unclear", files=", ".join(bots), usual="bot.ipynb", entry=bots[0]), bots
        )
    return bots[0]


def _printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in name[:200])


def _inside_own_package(files: dict[str, bytes], outer_folders: list[str]) -> dict[str, bytes]:
    """Puts back the outer folders that Python imports by name, as in `from src.strategy import pick`."""
    sources = b"\n".join(excerpts(files, [path for path in own_code(files) if path.endswith(".py")]).values())
    imported = set(_ABSOLUTE_IMPORT.findall(sources))
    own = {path.partition("/")[0].removesuffix(".py") for path in files}
    for depth, name in enumerate(outer_folders):
        if (
            name.isidentifier()
            and name not in {*own, *sys.stdlib_module_names, "tablic", "numpy"}
            and name.encode() in imported
        ):
            return {"/".join([*outer_folders[depth:], path]): content for path, content in files.items()}
    return files


def _from_files(files: dict[str, bytes], chosen: str | None) -> Program:
    manifest = read_manifest(files)
    if len(files) == 1 and manifest.path is None:
        [(path, content)] = files.items()
        if language := language_of(path, content):
            return _from_one_file(path, content, language, path)

    if chosen and chosen not in files:
        raise BadUpload(message("entry_missing", path=repr(chosen[:100])))
    entry = chosen or manifest.entry or _find_entry(files, manifest.language)
    found = language_of(entry, files[entry])
    language = manifest.language or found
    if language is None:
        raise BadUpload(message("entry_language_unknown", path=entry))
    # Compilers go by the suffix, but an interpreter runs a file of any name.
    if found is not language and (found or language.entry_mark) and (found, language) != _C_IN_CPP:
        raise BadUpload(message("manifest_other_language", language=language.title, path=entry))
    files[entry] = _checked_entry(entry, files[entry], language, entry)
    if manifest.path:  # in one form, like the source
        files[manifest.path] = normalise_source(manifest.path, files[manifest.path])
    function = next((each.function for each in declared_entries(files) if each.path == entry), "")
    if function and not language.runs_by_itself(files[entry]):
        files[ENTRY_FUNCTION] = function.encode()
    return Program(files, language.name, entry)


def _tidy(path: str, content: bytes) -> bytes:
    """Normalises source. A file that only has the suffix of source may be data, and is left as it is."""
    if is_source(path):
        with contextlib.suppress(BadUpload):
            return normalise_source(path, content)
    return content


def _find_entry(files: dict[str, bytes], language: Language | None) -> str:
    code = own_code(files)
    if language:
        code = {path: found for path, found in code.items() if found is language}
        if not code:
            raise BadUpload(message("manifest_language_absent", language=language.title))
    if not code:
        refuse_codeless(files)
    files = files | excerpts(files, [path for path in code if code[path] is not EXECUTABLE])
    if not any(_may_be_a_bot(found, files[path]) for path, found in code.items()):
        refuse_bot_in_other_form(files)
    return choose_entry(files, code)


def _may_be_a_bot(language: Language, content: bytes) -> bool:
    return language is EXECUTABLE or reads_input(language, content) or knows_protocol(content)


def _checked_entry(name: str, content: bytes, language: Language, shown: str) -> bytes:
    if language is EXECUTABLE:
        if flaw := executable_flaw(content):
            raise BadUpload(flaw)
        return content
    refuse_known_mistakes(name, content, shown)
    source = normalise_source(shown, content, is_python=language.name == "python")
    if not source.strip():
        raise BadUpload(message("is_empty", file=shown, advice=WHAT_TO_SEND))
    return without_commands(source) if language.name == "python" else source
