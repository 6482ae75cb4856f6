"""The site's settings, with a throwaway data folder. `DATABASE_URL` still chooses the database."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("ARENA_") or name == "REDIS_URL"]:
    del os.environ[name]
os.environ["ARENA_DATA"] = tempfile.mkdtemp(prefix="arena-tests-")
atexit.register(shutil.rmtree, os.environ["ARENA_DATA"], ignore_errors=True)

from arena.settings import *  # noqa: E402, F403
from arena.settings import DATA_FOLDER, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # spares scanning the static files for every test client
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_FOLDER / "test.sqlite3")}  # threads need a file
