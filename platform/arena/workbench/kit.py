"""The kit: a wheel of the `tablic` command and library, packed from the files that this site runs on."""

import base64
import functools
import hashlib
import io
import re
import zipfile
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from django.http import HttpRequest
from django.urls import reverse

import bots_sandbox
import tablic

LIBRARIES = (
    *("chardet", "click", "httpx", "landlockpy", "numpy", "orjson"),
    *("platformdirs", "rich", "rustworkx", "seccompy", "tzdata"),
)
"""Those of the site's libraries that the kit needs."""

# Only these, so that nothing else that lies in a checkout is published.
_SUFFIXES = {".c", ".cjs", ".cpp", ".css", ".h", ".ipynb", ".java", ".js", ".py", ".typed", ".weights"}
_SUFFIXES |= {".cs", ".cts", ".go", ".rs", ".ts"}
_WHEEL = "Wheel-Version: 1.0\nGenerator: arena\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_COMMANDS = "[console_scripts]\ntablic = tablic.cli:main\n"


class Kit(NamedTuple):
    version: str
    content: bytes

    @property
    def file_name(self) -> str:
        return f"tablic_kit-{self.version}-py3-none-any.whl"

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


def kit_url(request: HttpRequest) -> str:
    return request.build_absolute_uri(reverse("kit", args=[packed_kit().file_name]))


@functools.cache
def packed_kit() -> Kit:
    """Packs the wheel. Every process of a site gets the same bytes, and nothing is built or fetched."""
    files, site = _package_files(), metadata.metadata("tablic-arena")
    needs = _needs(site)
    # pip skips a version that it has already, so the version changes with the contents.
    mark = hashlib.sha256((_record(files) + needs).encode()).hexdigest()[:8]
    version = f"{site['Version'].partition('+')[0]}+{mark}"
    info = f"tablic_kit-{version}.dist-info"
    files |= {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: tablic-kit\nVersion: {version}\n{needs}".encode(),
        f"{info}/WHEEL": _WHEEL.encode(),
        f"{info}/entry_points.txt": _COMMANDS.encode(),
    }
    files[f"{info}/RECORD"] = f"{_record(files)}{info}/RECORD,,\n".encode()
    return Kit(version, _zipped(files))


def _package_files() -> dict[str, bytes]:
    folders = [Path(package.__path__[0]) for package in (bots_sandbox, tablic)]
    found = {
        path.relative_to(folder.parent).as_posix(): path for folder in folders for path in folder.rglob("*")
    }
    return {
        name: path.read_bytes()
        for name, path in sorted(found.items())
        if path.suffix in _SUFFIXES and "/." not in name and path.is_file()
    }


def _needs(site: metadata.PackageMetadata) -> str:
    """Returns the lines of metadata that ask for the same Python and libraries as the site does."""
    declared = site.get_all("Requires-Dist", [])
    by_name = {re.split(r"[^\w.-]", each, maxsplit=1)[0]: each for each in declared}
    wanted = [by_name.get(name, name) for name in LIBRARIES]
    wanted += [each for each in declared if re.search(r"extra == .rl.", each)]
    lines = [f"Requires-Python: {site['Requires-Python']}", "Provides-Extra: rl"]
    return "".join(f"{line}\n" for line in (*lines, *(f"Requires-Dist: {each}" for each in wanted)))


def _record(files: dict[str, bytes]) -> str:
    lines = []
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        lines.append(f"{name},sha256={digest},{len(content)}\n")
    return "".join(lines)


def _zipped(files: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)  # with a fixed date
            member.external_attr = 0o100644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
