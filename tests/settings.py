"""The site's settings, with a throwaway data folder. `DATABASE_URL` and `REDIS_URL` still count."""

import atexit
import os
import shutil
import tempfile
from urllib.parse import urlsplit

for name in [name for name in os.environ if name.startswith("ARENA_")]:
    del os.environ[name]
os.environ["ARENA_DATA"] = tempfile.mkdtemp(prefix="arena-tests-")
if url := os.environ.get("REDIS_URL"):  # each of xdist's processes gets its own numbered database
    number = 1 + int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 15
    os.environ["REDIS_URL"] = urlsplit(url)._replace(path=f"/{number}").geturl()
atexit.register(shutil.rmtree, os.environ["ARENA_DATA"], ignore_errors=True)

from arena.settings import *  # noqa: E402, F403
from arena.settings import DATA_FOLDER, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # spares scanning the static files for every test client
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_FOLDER / "test.sqlite3")}  # threads need a file
