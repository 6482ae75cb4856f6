"""Erased sources leave a machine's cache, whatever state that is in."""

import pytest

from arena.storage import file_cache


@pytest.fixture
def folder(settings, tmp_path):
    settings.DATA_FOLDER, settings.PROGRAM_CACHE_MIB = tmp_path, 1
    for name in ("kept", "erased"):
        file_cache.write(name, f"source of {name}".encode())
    return tmp_path / "cache"


def holds(folder, text):
    return any(text in path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_file_that_the_index_does_not_name_goes_too(folder):
    next(folder.rglob("*.val")).with_name("orphan.val").write_bytes(b"source of an orphan")
    file_cache.keep_only(lambda names: ["kept"])
    assert [holds(folder, each) for each in (b"of kept", b"of erased", b"of an orphan")] == [
        True,
        False,
        False,
    ]


def test_a_damaged_cache_is_started_afresh(folder):
    (folder / "cache.db").write_bytes(b"not a database" * 100)
    file_cache.keep_only(lambda names: ["kept"])
    assert not holds(folder, b"source")
    file_cache.write("new", b"again")
    assert file_cache.read("new") == b"again"
