"""From one file, an archive or a folder to a Program."""

from pathlib import Path, PurePosixPath

from bots_sandbox.errors import BadUpload
from bots_sandbox.languages import LANGUAGES
from bots_sandbox.program import Program
from bots_sandbox.uploads.archives import folder_members, unpack
from bots_sandbox.uploads.limits import UploadLimits
from bots_sandbox.uploads.members import collect
from bots_sandbox.uploads.recognise import WHAT_TO_SEND, refuse_known_mistakes
from bots_sandbox.uploads.source import normalise_source

_PYTHON = LANGUAGES["python"]
_ENTRY_NAMES = ("bot.py", "main.py", "__main__.py")
_DEFAULT_LIMITS = UploadLimits()


def read_upload(name: str, content: bytes, limits: UploadLimits = _DEFAULT_LIMITS) -> Program:
    """Raises BadUpload with the cause. Nothing is written to disk, and nothing is run."""
    limits.check_packed(len(content))
    files = unpack(content, limits)
    if files is not None:
        return _from_files(files)
    refuse_known_mistakes(name, content)
    return _from_one_source("The file", content)


def read_path(path: Path, limits: UploadLimits = _DEFAULT_LIMITS) -> Program:
    try:
        if path.is_dir():
            return _from_files(collect(folder_members(path), limits))
        with path.open("rb") as file:
            return read_upload(path.name, file.read(limits.packed + 1), limits)
    except OSError as error:
        raise BadUpload(f"Can't read {error.filename}: {error.strerror}.") from error


def _from_one_source(name: str, content: bytes) -> Program:
    source = normalise_source(name, content)
    if not source.strip():
        raise BadUpload(f"{name} is empty. {WHAT_TO_SEND}")
    # One fixed name, so that a bot saved as random.py doesn't hide the module of that name.
    return Program({_ENTRY_NAMES[0]: source}, _PYTHON.name, _ENTRY_NAMES[0])


def _from_files(files: dict[str, bytes]) -> Program:
    sources = sorted(path for path in files if path.lower().endswith(_PYTHON.suffix))
    if not sources:
        for path, content in files.items():
            if PurePosixPath(path).suffix.lower() not in (".png", ".jpg", ".pdf", ".html"):
                refuse_known_mistakes(path, content)
        raise BadUpload(f"There is no Python file in it. {WHAT_TO_SEND}")
    if len(files) == 1:
        return _from_one_source(sources[0], files[sources[0]])
    normalised = files | {path: normalise_source(path, files[path]) for path in sources}
    return Program(normalised, _PYTHON.name, _entry(sources))


def _entry(sources: list[str]) -> str:
    """The one source file nearest the top, or the one there with a customary name."""
    top = min(path.count("/") for path in sources)
    candidates = [path for path in sources if path.count("/") == top]
    for name in _ENTRY_NAMES:
        named = [path for path in candidates if PurePosixPath(path).name.lower() == name]
        if len(named) == 1:
            return named[0]
    if len(candidates) == 1:
        return candidates[0]
    listed = ", ".join(candidates[:10]) + (", ..." if len(candidates) > 10 else "")
    raise BadUpload(f"It isn't clear which file starts the bot: {listed}. Name that one bot.py or main.py.")
