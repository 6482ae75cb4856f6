"""A league's uploads in one zip, with an index of who owns which."""

import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from arena.accounts.models import User
from arena.bots.models import Version
from arena.bots.owners import MembersBot, WhyNotPlaying, owners_and_bots
from arena.bots.sources import safe_name
from arena.bots.store import load_program
from arena.leagues.league_api import LeagueView
from arena.leagues.models import League
from arena.storage.reading import DamagedFile
from arena.web.converters import MAX_ID
from arena.web.hooks import Hook
from arena.web.sheets import sheet

INDEX = "index.csv"


class RecordedBots(NamedTuple):
    """Something that recorded the members' bots at one time, such as a closing run."""

    parameter: str
    """The query parameter that takes its id."""
    help_text: str
    rows: Callable[[League, int], Sequence[MembersBot]]


SNAPSHOTS: Hook[RecordedBots] = Hook()


class SourcesQuerySerializer(serializers.Serializer[None]):
    def get_fields(self) -> dict[str, "serializers.Field[Any, Any, Any, Any]"]:
        return {
            each.parameter: serializers.IntegerField(
                min_value=1, max_value=MAX_ID, required=False, help_text=each.help_text
            )
            for each in SNAPSHOTS
        }


class SourcesView(LeagueView):
    """The members' sources, as a zip with `index.csv`."""

    @extend_schema(
        parameters=[OpenApiParameter("versions", enum=["active", "all"]), SourcesQuerySerializer],
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, slug: str) -> FileResponse:
        every_version = request.query_params.get("versions") == "all"
        asked = SourcesQuerySerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        for snapshot in SNAPSHOTS:
            if number := asked.validated_data.get(snapshot.parameter):
                name = f"{slug}-{snapshot.parameter.replace('_', '-')}-{number}-sources.zip"
                return sources_zip(name, snapshot.rows(self.league, number), every_version=every_version)
        return sources_zip(f"{slug}-sources.zip", owners_and_bots(self.league), every_version=every_version)


def sources_zip(name: str, rows: Sequence[MembersBot], *, every_version: bool) -> FileResponse:
    """Packs the versions in these rows, or all of those bots', each in its first owner's folder."""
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
                    folder = (
                        f"{people[row.member]}/{version.bot_id}-{safe_name(row.bot_name)}-v{version.number}"
                    )
                    packed[version.pk] = folder, _pack(archive, folder, version)
                folder, damage = packed[version.pk]
                is_rejected = version.status == Version.Status.REJECTED
                notes = dict.fromkeys([row.note, WhyNotPlaying.REJECTED if is_rejected else "", damage])
                note = ", ".join(filter(None, notes))
                index.append([row.member.username, row.bot_name, version.number, folder, note])
        archive.writestr(INDEX, sheet(INDEX, index).content)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=name)


def _folder_names(people: Iterable[User]) -> dict[User, str]:
    """Names each person's folder. Clashing names get a dot and the account's id; a safe name has no dot."""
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
