"""A bot on disk as one upload."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bots_sandbox.limits import MIB
from bots_sandbox.program import zip_files
from bots_sandbox.uploads import UploadLimits, read_path


def pack(path: Path, league: Mapping[str, Any]) -> tuple[str, bytes]:
    """Returns a file's name and content.

    Raises BadUpload for what the league would refuse, before it is sent.
    """
    limits = UploadLimits(league["packed_mib"] * MIB, league["unpacked_mib"] * MIB, league["most_files"])
    program = read_path(path, limits)
    if not path.is_dir():
        return f"bot{path.suffix if path.suffix.isascii() else ''}", path.read_bytes()
    files = dict(program.files)
    if len({name.partition("/")[0] for name in files}) == 1 and "/" in program.entry:
        files[".top/empty"] = b""  # or the site would take that one folder for the bot's own
    content = zip_files(files)
    limits.check_packed(len(content))
    return "bot.zip", content


def bot_name(path: Path) -> str:
    if path.is_dir():
        return path.resolve().name
    return Path(path.name.removesuffix(".gz")).stem
