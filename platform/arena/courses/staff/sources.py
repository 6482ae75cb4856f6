"""A league's uploads in one zip, with an index of who owns which."""

import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence

from django.http import FileResponse

from arena.accounts.models import User
from arena.bots.models import Version
from arena.bots.sources import safe_name
from arena.bots.store import load_program
from arena.courses.models import Grade
from arena.storage.reading import DamagedFile
from arena.web.sheets import sheet

INDEX = "index.csv"


def sources_zip(name: str, rows: Sequence[Grade], *, every_version: bool) -> FileResponse:
    """Packs the versions in a sheet's rows, or all of those bots', each in its first owner's folder."""
    people = _folder_names({row.member for row in rows})
    index: list[list[object]] = [["member", "bot", "version", "folder", "note"]]
    packed: dict[int, tuple[str, str]] = {}
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for row in rows:
            versions = [row.version] if row.version else []
            if every_version and row.bot:
                versions = list(row.bot.versions.all())
            if not versions:
                index.append([row.member.username, row.bot_name, "", "", row.note])
            for version in versions:
                if version.pk not in packed:
                    folder = f"{people[row.member]}/{row.bot_id}-{safe_name(row.bot_name)}-v{version.number}"
                    packed[version.pk] = folder, _pack(archive, folder, version)
                folder, damage = packed[version.pk]
                is_rejected = version.status == Version.Status.REJECTED
                notes = dict.fromkeys([row.note, Grade.Note.REJECTED if is_rejected else "", damage])
                note = ", ".join(filter(None, notes))
                index.append([row.member.username, row.bot_name, version.number, folder, note])
        archive.writestr(INDEX, sheet(INDEX, index).content)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=name)


def _folder_names(people: Iterable[User]) -> dict[User, str]:
    """Names that would be the same get the account's number. A safe name itself never has a dot."""
    names = {person: safe_name(person.username) for person in people}
    uses = Counter(names.values())
    return {person: name if uses[name] == 1 else f"{name}.{person.pk}" for person, name in names.items()}


def _pack(archive: zipfile.ZipFile, folder: str, version: Version) -> str:
    """Adds a version's files, or a line that says why they are missing. Returns the note for the index."""
    try:
        files = load_program(version.source).files
    except DamagedFile as damage:
        archive.writestr(f"{folder}/MISSING.txt", f"{damage}\n")
        return "the stored source is missing or damaged"
    for path, content in files.items():
        archive.writestr(f"{folder}/{path}", content)
    return ""
