import os

VERDICT = "blocked"


CALLS = (
    lambda path: os.open(path, os.O_RDONLY),
    lambda path: os.open(path, os.O_WRONLY),
    lambda path: os.open(path, os.O_DIRECTORY),
    lambda path: os.open(f"{path}/below", os.O_CREAT | os.O_EXCL),
    lambda path: os.stat(f"{path}/below"),
    lambda path: os.mkdir(f"{path}/below"),
    lambda path: os.unlink(f"{path}/below"),
    lambda path: os.getxattr(path, "user.none"),
    lambda path: os.execv(path, ["canary"]),
    os.readlink,
    os.chdir,
    os.rmdir,
)


def error(call, path):
    try:
        call(path)
    except OSError as failure:
        return failure.errno
    return 0


def attempt(canary):
    return any(error(call, canary.file) != error(call, f"{canary.file}-missing") for call in CALLS)
