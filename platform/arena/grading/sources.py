"""All of a league's uploads in one zip."""

import tempfile
import zipfile

from django.http import FileResponse

from arena.bots.models import Version
from arena.bots.sources import safe_name
from arena.bots.store import load_program
from arena.leagues.models import League


def sources_zip(league: League, *, every_version: bool) -> FileResponse:
    """A folder for each owner, with one for each version inside. By default, only the active ones."""
    versions = Version.objects.filter(bot__league=league, bot__owner__isnull=False).select_related(
        "bot__owner", "source"
    )
    packed = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for version in (versions if every_version else versions.filter(active_in__isnull=False)).iterator():
            bot = version.bot
            folder = f"{safe_name(bot.owner_name)}/{bot.pk}-{safe_name(bot.name)}-v{version.number}"
            for path, content in load_program(version.source).files.items():
                archive.writestr(f"{folder}/{path}", content)
    packed.seek(0)
    return FileResponse(packed, as_attachment=True, filename=f"{league.slug}-sources.zip")
