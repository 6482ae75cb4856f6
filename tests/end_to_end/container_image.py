"""`make test-image`: builds the Dockerfile without Docker, and has an upload rated in the result.

No image is pulled. Debian bookworm with Python in a virtual environment stands in for the base image, and
with this machine's micromamba for the one that brings the toolchains.
"""

import ast
import contextlib
import os
import shutil
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path

from bots_sandbox import LANGUAGES
from tests.end_to_end.main_job import upload_and_see_it_ranked
from tests.end_to_end.running import EVERY_LANGUAGE, Site, is_gone, wait_for
from tests.reference import ROOT

BASE, IMAGE = "localhost/stand-in-base", "localhost/tablic-arena"
PATH = "/opt/python/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
CERTIFICATES = "/etc/ssl/certs/build-machine.pem"
PIP_OPTIONS = ("index-url", "trusted-host", "proxy", "timeout")
IMAGE_USER = 1000


def run(*command):
    subprocess.run(command, check=True)


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def debian_mirror():
    found = output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian")
    if not found:
        sys.exit("apt knows no Debian mirror. Run this on Debian, after apt-get update.")
    return found.split()[0]


def pip_configuration():
    """Returns a pip.conf that reaches the index as this machine's pip does."""
    options = {"cert": CERTIFICATES}
    for line in output_of(sys.executable, "-m", "pip", "config", "list").splitlines():
        key, value = line.split("=", 1)
        if (name := key.rpartition(".")[2]) in PIP_OPTIONS:
            options[name] = ast.literal_eval(value)
    return "[global]\n" + "".join(f"{name} = {value}\n" for name, value in options.items())


def make_base(buildah, root):
    packages = "--include=python3,python3-venv,ca-certificates"
    run("debootstrap", "--variant=minbase", packages, "bookworm", root, debian_mirror())
    run("chroot", root, "/usr/bin/python3", "-m", "venv", "/opt/python")
    shutil.copy(ssl.get_default_verify_paths().cafile, f"{root}{CERTIFICATES}")
    (root / "etc/pip.conf").write_text(pip_configuration())
    shutil.copy(shutil.which("micromamba"), root / "usr/local/bin")
    (root / "root/.condarc").write_text(f"ssl_verify: {CERTIFICATES}\n")
    proxies = output_of("apt-config", "dump", "Acquire::http", "Acquire::https")
    (root / "etc/apt/apt.conf.d/90build-machine").write_text(f"{proxies}\n")
    container = output_of(*buildah, "from", "scratch")
    run(*buildah, "add", "--quiet", container, root, "/")
    run(*buildah, "config", "--env", f"PATH={PATH}", container)
    run(*buildah, "commit", "--quiet", "--rm", container, BASE)


def rate_an_upload(buildah, folder):
    """The site's folder is mounted, so that only the sandbox keeps the bot from the canary in it."""
    os.chown(folder, IMAGE_USER, IMAGE_USER)
    container = output_of(*buildah, "from", "--pull-never", IMAGE)
    inside = [*buildah, "run", "--isolation=chroot", f"--volume={folder}:{folder}", container, "--"]
    assert output_of(*inside, "id", "-u") == str(IMAGE_USER)
    found = output_of(*inside, "arena", "doctor")
    print(found)
    assert found.count("passed its self-test") == len(LANGUAGES)
    with contextlib.closing(Site(folder, [*inside, "arena"], EVERY_LANGUAGE)) as site:
        parts = site.up().family()
        upload_and_see_it_ranked(site)
        assert output_of(*inside, "cat", folder / "canary.txt") == "tweet"
        print(site.row("mine"))
    wait_for("the site to stop", lambda: all(map(is_gone, parts)), 30)


def main():
    if os.geteuid() or not all(map(shutil.which, ("buildah", "debootstrap", "micromamba"))):
        sys.exit("This needs root, micromamba, and Debian's buildah and debootstrap.")
    with tempfile.TemporaryDirectory(prefix="arena-image-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        buildah = ["buildah", "--storage-driver=vfs", f"--root={name}/storage", f"--runroot={name}/run"]
        make_base(buildah, folder / "base")
        bases = [f"--build-arg={name}={BASE}" for name in ("BASE", "MICROMAMBA")]
        run(*buildah, "bud", "--isolation=chroot", "--pull-never", *bases, f"--tag={IMAGE}", ROOT)
        (folder / "site").mkdir()
        rate_an_upload(buildah, folder / "site")
    print("The image was built, and an upload was rated in it by its unprivileged user.")


if __name__ == "__main__":
    main()
