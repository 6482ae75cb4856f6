import secrets

from django.core.files import File
from django.core.files.storage import default_storage

from arena.jobs.life_cycle import finishing
from arena.jobs.models import Host
from arena.privacy.exporting import export
from arena.privacy.models import Export
from arena.storage.discarding import discard_files, keep_files


def pack_export(job: Export, host: Host) -> None:
    path = f"exports/{secrets.token_hex(16)}.zip"
    discard_files([path])  # in case no row ever names it
    with export(job.user) as packed:
        default_storage.save(path, File(packed))
    with finishing(job):
        Export.objects.filter(pk=job.pk).update(path=path)
        keep_files([path])
