"""The project installed into an empty venv, away from the checkout. These tests need a package index."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.end_to_end.confinement import as_in_docker
from tests.end_to_end.main_job import upload_and_see_it_ranked
from tests.end_to_end.servers import NOBODY
from tests.reference import ROOT


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=400, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def repository(tmp_path):
    """The working tree as a commit, so that what git would leave out is left out."""
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    path = tmp_path / "repository"
    run("git", "init", "-q", path)
    git = ("git", f"--git-dir={path}/.git", "-c", "user.name=test", "-c", "user.email=test@example.invalid")
    run(*git, f"--work-tree={ROOT}", "add", "--all", cwd=ROOT)
    run(*git, "commit", "-q", "--no-gpg-sign", "-m", "The working tree", cwd=path)
    run("git", "reset", "-q", "--hard", cwd=path)
    return path


def installed(folder, *arguments, python=sys.executable):
    run(python, "-m", "venv", "--without-pip", folder / "venv")
    pip = (sys.executable, "-m", "pip", "--python", folder / "venv/bin/python")
    pinned = (ROOT / "requirements/site.txt").read_text()
    # With hashes, pip would want one for our own package too.
    (folder / "versions.txt").write_text(re.sub(r" \\\n +--hash=\S+", "", pinned))
    run(*pip, "install", "--quiet", "--no-compile", "--constraint", folder / "versions.txt", *arguments)
    return [str(folder / "venv/bin/arena")]


def test_from_git(new_site, repository, tmp_path):
    """It borrows our libraries, but not our project. The next test shows that the declared ones suffice."""
    command = installed(tmp_path, "--no-deps", f"git+file://{repository}")
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    where = "import arena, bots_sandbox, tablic; print(arena, bots_sandbox, tablic)"
    assert run(tmp_path / "venv/bin/python", "-Ic", where).count(str(packages)) == 3
    upload_and_see_it_ranked(new_site(command=command).up())


def test_from_a_wheel_and_as_an_ordinary_user_under_dockers_rules(open_folder, repository, new_site):
    python = shutil.which("python3", path=os.defpath) if NOBODY else sys.executable
    if not python or subprocess.call([python, "-c", "import sys; sys.exit(sys.version_info < (3, 11))"]):
        pytest.skip("there is no Python 3.11 that an ordinary user can run")
    run(sys.executable, "-m", "build", "--outdir", repository / "dist", repository)
    installed(open_folder, next(repository.glob("dist/*.whl")), python=python)
    command = as_in_docker(open_folder / "venv/bin/python")
    site = new_site(open_folder, command=command, environment={"HOME": str(open_folder)}, **NOBODY)
    upload_and_see_it_ranked(site.up())
    assert "8 games" in run(
        open_folder / "venv/bin/tablic", "match", "greedy", "random", "--to=1", cwd=open_folder
    )
