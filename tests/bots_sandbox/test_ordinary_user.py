"""Started as root, the tests see the sandbox drop to `nobody`. Most sites start it as an ordinary user."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
USER = 54321
AS_USER = (
    f"import os, sys; os.setgroups([]); os.setgid({USER}); os.setuid({USER}); "
    "os.execv(sys.executable, [sys.executable, *sys.argv[1:]])"
)


def view_without_private_folders():
    """A view of this machine, for one command, in which the user can reach Python and the project."""
    needed = {Path(path).resolve() for path in (sys.base_prefix, sys.prefix, ROOT)}
    private = {
        folder for path in needed for folder in path.parents if not folder.stat().st_mode & stat.S_IXOTH
    }
    command = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/"]
    for folder in sorted(private):
        command += ["--tmpfs", str(folder)]
    for path in sorted(needed):
        command += ["--dir", str(path.parent), "--ro-bind", str(path), str(path)]
    return command


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can become another user")
@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ("test_misbehaving.py", "its_verdict"),
        # What a clock allows does not depend on the user.
        ("test_misbehaving.py", "guard_off and not sleeps and not computes"),
        (
            "test_process.py test_supervision.py test_templates.py",
            "not trusted and not portable and not root_needs and not granted_path",
        ),
        # CI keeps the last three in root's home.
        ("test_languages.py", "passes_its_self_test and not (cpp or go or typescript or csharp)"),
        ("test_runtimes.py", "landlock and (reaches_nothing or hide_file) or nest"),
    ],
    ids=["verdicts", "guard off", "processes", "languages", "build scripts"],
)
@pytest.mark.slow
def test_an_ordinary_user_gets_the_same_sandbox(files, chosen):
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        os.chown(home, USER, USER)
        pytest_command = ["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", f"--confcutdir={HERE}"]
        pytest_command += [f"--basetemp={home}/pytest", "-k", chosen]
        pytest_command += [str(HERE / file) for file in files.split()]
        result = subprocess.run(
            [*view_without_private_folders(), sys.executable, "-c", AS_USER, *pytest_command],
            cwd=ROOT,
            env={"PATH": os.environ["PATH"], "HOME": home, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            capture_output=True,
            text=True,
            timeout=600,
            check=False,
        )
    assert result.returncode == 0, result.stdout[-5000:] + result.stderr
    if "skipped" in result.stdout.splitlines()[-1]:
        pytest.skip(f"some did not run: {result.stdout[-500:]}")
