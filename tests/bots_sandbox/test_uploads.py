"""Files as people send them."""

import contextlib
import gzip
import io
import stat
import tarfile
import tracemalloc
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots_sandbox import BadUpload, Program, elf
from bots_sandbox.limits import KIB, MIB
from bots_sandbox.program import zip_files
from bots_sandbox.uploads import UploadLimits, read_path, read_upload

SOURCE = 'print("čćšđž")\n'
FILES = {"bot.py": SOURCE.encode(), "helper.py": b"A = 1\n", "data/težine.bin": b"\0\r\n\xff"}
CLEAN = Program(FILES, "python", "bot.py")
MAIN = b"int main(void) {}\n"
STATIC = elf.echo_program("x86_64")


def tar_files(files, mode="w:gz", *extra_members, **options):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode, **options) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
        for info in extra_members:
            archive.addfile(info)
    return packed.getvalue()


def member(name, **fields):
    info = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(info, field, value)
    return info


def under(prefix, files=FILES):
    return {prefix + path: content for path, content in files.items()}


def read_zip(files):
    return read_upload("bot.zip", zip_files(files))


def refusal(name, content, limits=None):
    with pytest.raises(BadUpload) as raised:
        read_upload(name, content, limits or UploadLimits())
    return str(raised.value)


CLUTTER = ["__MACOSX/my/._bot.py", "my/._bot.py", ".DS_Store", "my/.git/HEAD", "my/__pycache__/a.pyc"]
PACKINGS = {
    "plain": zip_files(FILES),
    "one folder down": zip_files(under("my/")),
    "two folders down": zip_files(under("my bot/v2/")),
    "clutter": zip_files(under("my/") | dict.fromkeys(CLUTTER, b"\0")),
    "backslashes": zip_files({path.replace("/", "\\"): content for path, content in under("my/").items()}),
    "decomposed letters": zip_files({unicodedata.normalize("NFD", path): FILES[path] for path in FILES}),
    "windows names": zip_files({path.replace("ž", "?"): FILES[path] for path in FILES}).replace(
        b"te?i", b"te\xa7i"
    ),
    "tar": tar_files(under("./"), "w"),
    "tar.gz": tar_files(under("my/")),
    "tar.bz2": tar_files(FILES, "w:bz2"),
    "tar.xz": tar_files(FILES, "w:xz"),
    "gnu tar": tar_files(under("x" * 150 + "/"), format=tarfile.GNU_FORMAT),
    "git archive": tar_files(FILES, pax_headers={"comment": "1" * 40}),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_however_a_folder_is_packed_it_is_the_same_program(packing):
    program = read_upload("bot.zip", PACKINGS[packing])
    assert (program, program.digest()) == (CLEAN, CLEAN.digest())


def test_a_folder_on_disk_is_the_same_program_too(tmp_path):
    for path, content in (FILES | {".venv/lib/x.py": b""}).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_bytes(content)
    assert read_path(tmp_path) == CLEAN
    with pytest.raises(BadUpload, match=r"Can't read .*nothing"):
        read_path(tmp_path / "nothing")


def test_the_digest_tells_programs_apart():
    others = [Program(FILES, "python", "helper.py"), Program(FILES | {"bot.py": b""}, "python", "bot.py")]
    assert len({program.digest() for program in (CLEAN, *others)}) == 3


@pytest.mark.parametrize("suffix", [".py", ".js", ".java", ".c", ".cpp"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250"])
def test_however_source_is_saved_it_has_the_same_bytes(suffix, line_end, encoding):
    saved = SOURCE.replace("\n", line_end).encode(encoding)
    assert list(read_upload(f"bot{suffix}", saved).files.values()) == [SOURCE.encode()]
    assert set(read_zip({f"bot{suffix}": saved, "other.h": saved}).files.values()) == {SOURCE.encode()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250"])
@pytest.mark.parametrize("comment", ["č", "čćžšđ", "č ć š đ ž", "– đak", "„ŠAH“ €", "\x1b[31m"])
def test_a_few_letters_in_the_shortest_whole_bot_are_read_rightly(comment, encoding):
    source = "import json, sys\nfor line in sys.stdin:\n"
    source += f'    print(json.dumps(json.loads(line)["options"][0]), flush=True)\n# {comment}\n'
    assert read_upload("bot.py", source.encode(encoding)).files["bot.py"] == source.encode()


def test_cyrillic_source_from_windows_is_read_too():
    source = '# Ово је мој бот, који увек игра први потез\nprint("здраво")\n'
    assert read_upload("bot.py", source.encode("cp1251")).files["bot.py"] == source.encode()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1250"])
def test_a_letter_at_the_end_of_a_long_file_decides_its_encoding(encoding):
    source = "a = 1\n" * 50_000 + SOURCE
    assert read_upload("bot.py", source.encode(encoding)).files["bot.py"] == source.encode()


@pytest.mark.parametrize(
    ("declared", "saved"), [("iso-8859-2", "iso-8859-2"), ("utf-8", "cp1250"), ("cp1250", "utf-8")]
)
def test_a_coding_line_is_followed_only_while_it_is_true(declared, saved):
    program = read_upload("bot.py", f"# coding: {declared}\n{SOURCE}".encode(saved))
    assert program.files["bot.py"].decode() == f"# coding: utf-8\n{SOURCE}"


@pytest.mark.parametrize(
    ("name", "language", "entry"),
    [
        ("BOT.PY", "python", "bot.py"),
        ("bot (1).py", "python", "bot.py"),
        ("random.py", "python", "bot.py"),
        ("bot", "python", "bot.py"),
        ("igrač.js.txt", "javascript", "bot.js"),
        ("a.mjs", "javascript", "bot.mjs"),
        ("Igrac (2).JAVA", "java", "Bot.java"),
        ("A.C", "c", "bot.c"),
        ("a.cc", "cpp", "bot.cpp"),
    ],
)
def test_a_lone_file_may_have_any_name(name, language, entry):
    assert read_upload(name, b"x\n") == Program({entry: b"x\n"}, language, entry)


@pytest.mark.parametrize(
    ("files", "language", "entry"),
    [
        ({"MAIN.PY": b"x", "cards.py": b"x"}, "python", "MAIN.PY"),
        ({"bot (1).py": b"x", "cards.py": b"x"}, "python", "bot (1).py"),
        ({"bot.py": b"x", "main.py": b"x"}, "python", "bot.py"),
        ({"player.py": b"x", "lib/cards.py": b"x", "README.md": b"x"}, "python", "player.py"),
        ({"index.js": b"x", "node_modules/a/bot.js": b"x"}, "javascript", "index.js"),
        ({"player.c": MAIN, "cards.c": b"x", "cards.h": b"x"}, "c", "player.c"),
        ({"player.c": MAIN, "player": STATIC}, "c", "player.c"),
        ({"bot.cpp": MAIN, "bot": STATIC, "train.py": b"x"}, "cpp", "bot.cpp"),
        ({"A.java": b"x", "p/B.java": b"public static void main(String[] a)"}, "java", "p/B.java"),
        ({"bot": STATIC, "train.py": b"x", "src/main.rs": b"x"}, "executable", "bot"),
        ({"a.py": b"x", "b.py": b"x", "bot.toml": b'entry = "b.py"'}, "python", "b.py"),
        ({"bot.py": b"x", "a.js": b"x", "bot.toml": b'language = "JS"'}, "javascript", "a.js"),
        ({"run": b"x", "bot.toml": b'language = "python"\nentry = "run"'}, "python", "run"),
        (
            {"README": b"x", "my/a.py": b"x", "my/b.py": b"x", "my/bot.toml": b'entry = "b.py"'},
            "python",
            "my/b.py",
        ),
    ],
)
def test_the_entry_and_the_language_are_found(files, language, entry):
    program = read_zip(files)
    assert (program.language, program.entry) == (language, entry)


@pytest.mark.parametrize("names", [("a.py", "b.py"), ("bot.js", "bot.py"), ("train.py", "src/bot.py")])
def test_with_no_obvious_entry_the_candidates_are_listed(names):
    message = refusal("bot.zip", zip_files(dict.fromkeys(names, b"x")))
    assert ", ".join(names) in message
    assert "bot.toml" in message


@pytest.mark.parametrize(
    ("name", "manifest"),
    [
        ("bot.toml", 'entry = "src/b.py"\r\n'.encode("utf-16")),
        ("BOT.TOML", b'\xef\xbb\xbfEntry = "./SRC/B.py "'),
        ("bot.toml.txt", rb'entry = "src\b.py"'),
        ("bot.toml", "entry\u00a0= “src/b.py”".encode()),
    ],
)
def test_bot_toml_is_read_however_it_was_typed(name, manifest):
    assert read_zip({"bot.py": b"x", "src/b.py": b"x", name: manifest}).entry == "src/b.py"


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        (b"entry = bot.py", "can't be read: Invalid value (at line 1"),
        (b"a = " + b"[" * 5000, "can't be read"),
        (b'langauge = "c"', "unknown setting, 'langauge'"),
        (b"entry = 1", "must be text"),
        (b'language = "cobol"', "Choose from python, javascript"),
        (b'language = "java"', "is Java, but no file is"),
        (b'language = "c"\nentry = "bot.py"', "is C, but bot.py is not"),
        (b'entry = "../bot.py"', "no such file"),
        (b'entry = "notes"', "language of notes is unknown"),
        (b"#" * 20 * KIB, "larger than 16 KiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_bot_toml_is_explained(manifest, words):
    assert words in refusal("bot.zip", zip_files({"bot.py": b"x", "notes": b"x", "bot.toml": manifest}))


MISTAKES = [
    ("bot.rar", b"Rar!\x1a\x07\0", "a RAR archive"),
    ("bot.py", b"7z\xbc\xaf\x27\x1c\0\4", "a 7z archive"),
    ("bot.ipynb", b'{"cells": []}', "no code cell"),
    ("bot.exe", b"MZ\x90\0\3\0", "a Windows program"),
    ("bot", b"\xcf\xfa\xed\xfe\7\0", "a macOS program"),
    ("Bot.class", b"\xca\xfe\xba\xbe\0\0\0\x3d", "compiled Java"),
    ("bot.pyc", b"\xa7\r\r\n\0\0\0\0", "compiled Python"),
    ("run.sh", b"#!/usr/bin/env bash\n", "a shell script"),
    ("main.zig", b"pub fn main() void {}", "Zig source. Build a static Linux executable"),
    ("bot.py", b"<!DOCTYPE html>", "a web page"),
    ("bot.py", b"", "is empty"),
    ("bot.c", b"\xef\xbb\xbf \r\n", "is empty"),
    ("bot.py", b"abc\0\1\2", "not a text file"),
    ("bot", STATIC[:70], "damaged or incomplete"),
    ("bot", STATIC[:4] + b"\1" + STATIC[5:], "not a 64-bit"),
    ("bot.o", STATIC[:16] + b"\1" + STATIC[17:], "object file"),
    ("bot", STATIC[:64] + b"\3" + STATIC[65:], "Link it statically"),
]


@pytest.mark.parametrize(("name", "content", "words"), MISTAKES, ids=[words for *_, words in MISTAKES])
def test_a_file_that_is_no_program_is_named_for_what_it_is(name, content, words):
    assert words in refusal(name, content)
    assert words in refusal("bot.zip", zip_files({name: content, "README.md": b"Hello"}))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (zip_files({}), "It is empty"),
        (zip_files({"notes.txt": b"x"}), "no program in it"),
        (zip_files({"inner.zip": PACKINGS["plain"]}), "an archive inside an archive"),
        (zip_files({"[Content_Types].xml": b"x", "word/document.xml": b"x"}), "an office document"),
        (gzip.compress(b"print(1)"), "no tar archive"),
        (PACKINGS["plain"][:-30], "damaged or incomplete"),
        (PACKINGS["tar.gz"][:-30], "damaged or incomplete"),
        (PACKINGS["tar"][:515], "damaged or incomplete"),
        (zip_files(FILES, zipfile.ZIP_LZMA), "unusual compression"),
        (PACKINGS["plain"].replace(b"\x14\0\0\0\x08\0", b"\x14\0\1\0\x08\0"), "password"),
        (zip_files({"a": b"x", "a/bot.py": b"x"}), "both a file and a folder"),
        (zip_files({"a\n.py": b"x"}), "can't be in a file name"),
        (zip_files({"a" * 300 + ".py": b"x"}), "too long"),
        (zip_files({"a/" * 30 + "bot.py": b"x"}), "folders deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_that_holds_no_usable_program_is_explained(content, words):
    assert words in refusal("bot.zip", content)


@pytest.mark.parametrize("pack", [zip_files, tar_files])
@pytest.mark.parametrize(
    "path", ["../x.py", "a/../../x.py", "/x.py", "..\\x.py", "C:\\x.py", "\\\\host\\x.py"]
)
def test_a_path_that_leaves_the_archive_is_refused(pack, path):
    assert "leads out of the archive" in refusal("bot", pack(FILES | {path: b"x"}))


@pytest.mark.parametrize(
    "kind", [tarfile.SYMTYPE, tarfile.LNKTYPE, tarfile.CHRTYPE, tarfile.BLKTYPE, tarfile.FIFOTYPE]
)
def test_links_and_device_files_in_a_tar_are_refused(kind):
    packed = tar_files(FILES, "w", member("odd", type=kind, linkname="bot.py"))
    assert "'odd' is a link or a special file" in refusal("bot.tar", packed)


def test_a_link_in_a_zip_or_a_folder_is_refused(tmp_path):
    packed, link = io.BytesIO(PACKINGS["plain"]), zipfile.ZipInfo("odd")
    link.external_attr = stat.S_IFLNK << 16
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr(link, "bot.py")
    assert "'odd' is a link" in refusal("bot.zip", packed.getvalue())
    (tmp_path / "odd").symlink_to(tmp_path)
    with pytest.raises(BadUpload, match="'odd' is a link"):
        read_path(tmp_path)


@pytest.mark.parametrize("pack", [zip_files, tar_files])
def test_an_upload_may_reach_each_limit_but_not_pass_it(pack):
    packed, size = pack(FILES), sum(map(len, FILES.values()))
    assert read_upload("bot", packed, UploadLimits(len(packed), size, 3)) == CLEAN
    assert "the limit for an upload" in refusal("bot", packed, UploadLimits(packed=len(packed) - 1))
    assert "the limit once unpacked" in refusal("bot", packed, UploadLimits(unpacked=size - 1))
    assert "more than 2 files" in refusal("bot", packed, UploadLimits(files=2))


def zip_that_understates(files):
    return zip_files(files).replace((30 * MIB).to_bytes(4, "little"), (30).to_bytes(4, "little"))


@pytest.mark.parametrize("pack", [zip_files, tar_files, zip_that_understates])
def test_a_bomb_is_refused_in_bounded_memory(pack):
    bomb = pack({"bot.py": b"x", "zeros": bytes(30 * MIB)})
    tracemalloc.start()
    try:
        message = refusal("bot", bomb, UploadLimits(unpacked=MIB, files=10))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert ("damaged" if pack is zip_that_understates else "once unpacked") in message
    assert peak < 5 * MIB


def test_endless_clutter_is_refused_too():
    files = FILES | {f".git/{number}": b"" for number in range(200)}
    assert "more than 3 files" in refusal("bot", tar_files(files), UploadLimits(files=3))


@pytest.mark.parametrize(
    "header", [{"comment": "1" * 5000}, {"comment": "x" * 100 * KIB}, {"GNU.sparse.map": "0,1"}]
)
def test_a_tar_header_that_is_costly_to_parse_is_refused(header):
    assert "unusual extended header" in refusal("bot", tar_files(FILES, "w", member("a", pax_headers=header)))


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(
    st.sampled_from([*PACKINGS.values(), STATIC]),
    st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 255)), max_size=4),
)
def test_a_damaged_file_gives_a_program_or_a_refusal_and_nothing_else(content, changes):
    damaged = bytearray(content)
    for position, byte in changes:
        damaged[position % len(damaged)] = byte
    with contextlib.suppress(BadUpload):
        program = read_upload("bot", bytes(damaged))
        assert program.entry in program.files
