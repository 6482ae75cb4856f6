"""Which file of a project is the bot, and which files are no part of it."""

import io
import json
import struct
import tracemalloc
import zipfile
import zlib

import pytest

from bots_sandbox import BadUpload, elf
from bots_sandbox.errors import UnclearEntry
from bots_sandbox.limits import MIB
from bots_sandbox.program import zip_files
from bots_sandbox.uploads import UploadLimits, read_path, read_upload
from bots_sandbox.uploads.signs import excerpts
from tablic.client.packing import pack
from tests.bots_sandbox.bots import KIT, NODE, PICK, c, java, packed, project

GUARDED = PICK + "if __name__ == '__main__':\n    from tablic import run\n    run(pick)\n"
LOOP = "import json, sys\ndef loop():\n    for line in sys.stdin: print(json.loads(line)['options'][0])\n"
HELLO = "def main():\n    print('Hello from player!')\nif __name__ == '__main__':\n    main()\n"
SCRIPTS = '[project.scripts]\nplay = "mine.cli:main"\n'

ENTRIES = {
    "npm start": (
        "b.js",
        {"package.json": '{"main": "a.js", "scripts": {"start": "node b.js"}}', "a.js": NODE, "b.js": NODE},
    ),
    "main without a suffix": (
        "lib/b.js",
        {"package.json": '{"main": "./lib/b"}', "index.js": NODE, "lib/b.js": NODE},
    ),
    "a main that was never written": (
        "b.js",
        {"package.json": '{"main": "index.js"}', "a.js": "1", "b.js": NODE},
    ),
    "a broken package.json": ("b.js", {"package.json": "[", "a.js": "1", "b.js": NODE}),
    "bot.toml before package.json": (
        "a.js",
        {"bot.toml": 'entry = "a.js"', "package.json": '{"main": "b.js"}', "a.js": NODE, "b.js": NODE},
    ),
    "a script of pyproject.toml": (
        "src/mine/cli.py",
        {"pyproject.toml": SCRIPTS, "src/mine/cli.py": LOOP, "old.py": KIT},
    ),
    "a script that only greets": (
        "player.py",
        {"pyproject.toml": SCRIPTS, "mine/cli.py": HELLO, "player.py": KIT},
    ),
    "Maven's main class": (
        "p/B.java",
        {"pom.xml": "<mainClass>p.B</mainClass>", "p/A.java": java(), "p/B.java": java()},
    ),
    "Gradle's main class": (
        "p/B.java",
        {"build.gradle.kts": 'mainClass.set("p.B")', "p/A.java": java(), "p/B.java": java()},
    ),
    "CMake's executable": ("b.c", {"CMakeLists.txt": "add_executable(x\n b.c)", "a.c": c(), "b.c": c()}),
    "a generated main.py": ("player.py", {"main.py": HELLO, "player.py": KIT}),
    "a trainer that imports the bot": (
        "a/player.py",
        {"train.py": "from a.player import pick\npick(1)", "a/player.py": GUARDED},
    ),
    "a loop in another file": (
        "go.py",
        {"go.py": "import wire\nwire.loop()", "wire.py": LOOP, "plot.py": "print(1)"},
    ),
    "a main.py that starts the bot": (
        "main.py",
        {"main.py": "import runpy\nrunpy.run_path('a.py')", "a.py": KIT},
    ),
    "a game for people": ("b.py", {"a.py": "while True:\n    input('Card? ')", "b.py": KIT}),
    "a benchmark with a main": ("B.java", {"A.java": "class A { static void main() {} }", "B.java": java()}),
    "a bot named like a test": ("test_bot.py", {"test_bot.py": KIT, "cards.py": "A = 1"}),
    "a folder named test around it": ("a.py", {"test/a.py": KIT, "test/b.py": "A = 1"}),
    "nothing but a folder named test": ("test/a.py", {"test/a.py": KIT, "README": ""}),
    "a packed library that reads input": (
        "a.py",
        {"a.py": KIT, "x/main.py": KIT, "x-1.dist-info/RECORD": "x/main.py,,"},
    ),
    "an executable beside a prototype": ("bot", {"bot": elf.echo_program("x86_64"), "sketch.py": KIT}),
}


@pytest.mark.parametrize("case", ENTRIES)
def test_the_file_that_was_meant_is_found(case):
    entry, files = ENTRIES[case]
    assert project(files).entry == entry


@pytest.mark.parametrize(
    "files",
    [{"first_try.py": KIT, "ai/agent.py": KIT}, {"old.py": KIT, "bot.py": PICK}, {"a.js": NODE, "b.py": KIT}],
    ids=["two bots", "a bot.py that lacks only run", "two languages"],
)
def test_between_two_bots_the_author_chooses(files):
    with pytest.raises(UnclearEntry) as raised:
        project(files)
    assert set(raised.value.candidates) == set(files)
    assert [read_upload("a.zip", packed(files), entry=path).entry for path in files] == list(files)
    with pytest.raises(BadUpload, match="no file 'other'"):
        read_upload("a.zip", packed(files), entry="other")


LOCK = json.dumps({"packages": {"node_modules/lint": {"dev": True}, "node_modules/dash": {}}})
EXTRAS = {
    "tests/": ["tests/test_a.py", "tests/games/1.json"],
    "conftest.py": ["conftest.py"],
    "a.spec.js": ["a.spec.js"],
    "vite.config.mjs": ["vite.config.mjs"],
    ".eslintrc.js": [".eslintrc.js"],
    ".mvn/": [".mvn/wrapper/Downloader.java"],
    ".history/": [".history/bot_1.py"],
    "my env/": ["my env/pyvenv.cfg", "my env/lib/bot.py"],
    "conda/": ["conda/conda-meta/history", "conda/lib/bot.py"],
    "cmake-build-debug/": ["cmake-build-debug/CMakeCache.txt", "cmake-build-debug/id.c"],
    "target/": ["target/bot.jar"],
    "node_modules/ (devDependencies)": ["node_modules/lint/index.js"],
}


@pytest.mark.parametrize("name", EXTRAS)
def test_what_is_not_the_program_is_left_out_named_and_not_counted(name):
    own = {
        "player.py": KIT,
        "pom.xml": "",
        "node_modules/.package-lock.json": LOCK,
        "node_modules/dash/test/a.js": "",
    }
    content = packed(
        {f"my/{path}": text for path, text in (own | dict.fromkeys(EXTRAS[name], KIT * 99)).items()}
    )
    program = read_upload("a.zip", content, UploadLimits(unpacked=1000, files=len(own)))
    assert (set(program.files), program.left_out) == (set(own), (name,))


@pytest.mark.parametrize(
    ("use", "path"),
    [
        ("import test_data", "test_data.py"),
        ("from tests.cards import A", "tests/cards.py"),
        ("open('test/book.txt')", "test/book.txt"),
        ("os.path.join('.models', 'a')", ".models/a"),
    ],
)
def test_what_the_bot_uses_stays_whatever_its_name(use, path):
    assert path in project({"player.py": f"{use}\n{KIT}", path: "A = 1"}).files


def test_a_folder_is_no_package_just_because_a_packed_library_imports_its_name():
    files = {
        "onnx/bot.py": b"import runtime\nprint(input())",
        "onnx/runtime/tools.py": b"import onnx",
        "onnx/runtime-1.dist-info/RECORD": b"runtime/tools.py,,",
    }
    assert read_upload("onnx.zip", zip_files(files)).entry == "bot.py"


def test_a_test_is_known_by_its_framework_too():
    files = {"Bot.java": java(), "Checks.java": "import org.junit.Test;"}
    assert project(files).left_out == ("Checks.java",)


def test_an_environment_on_disk_may_hold_links(tmp_path):
    (tmp_path / "env/bin").mkdir(parents=True)
    (tmp_path / "env/pyvenv.cfg").touch()
    (tmp_path / "env/bin/python").symlink_to(tmp_path / "nowhere")
    (tmp_path / "env/lib64").symlink_to("bin")
    (tmp_path / "player.py").write_text(KIT)
    assert read_path(tmp_path).left_out == ("env/",)


def test_an_environment_of_twenty_thousand_files_is_passed_over_unread():
    clutter = {f"env/lib/p{number // 10}/m{number}.py": bytes(10_000) for number in range(20_000)}
    content = packed(clutter | {"env/pyvenv.cfg": "", "player.py": KIT})
    tracemalloc.start()
    try:
        program = read_upload("a.zip", content)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert list(program.files) == ["bot.py"]
    assert peak < 30 * MIB  # of 190 MiB unpacked


def test_what_is_submitted_is_the_program_that_was_checked_at_home(tmp_path):
    for path in ("src/player.py", "src/book.txt", "tests/test_a.py"):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(KIT)
    sent = pack(tmp_path, {"packed_mib": 1, "unpacked_mib": 1, "most_files": 9})
    assert read_upload(*sent) == read_path(tmp_path)


@pytest.mark.parametrize(
    ("stored", "renamed", "name"),
    [(b"igra\x9f", False, "igrač"), (b"igra_", False, "igrač"), (b"other", True, "other")],
)
def test_a_name_in_the_unicode_field_of_winrar_and_7zip_is_read(stored, renamed, name):
    field = struct.pack("<BI", 1, zlib.crc32(b"old" if renamed else stored + b".py")) + "igrač.py".encode()
    info, content = zipfile.ZipInfo("#####.py"), io.BytesIO()
    info.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr(info, KIT)
        archive.writestr("README", "")
    assert read_upload("a.zip", content.getvalue().replace(b"#####", stored)).entry == f"{name}.py"


@pytest.mark.parametrize("beside", [".metadata/log", "tests/test_bot.py", "all.code-workspace"])
def test_a_folder_that_holds_all_that_is_kept_is_removed(beside):
    own = {"bot.py": "open('data/w.txt')\n" + KIT, "data/w.txt": "1"}
    workspace = {f"work/mine/{path}": text for path, text in own.items()} | {f"work/{beside}": ""}
    assert project(workspace) == project(own)


def test_a_folder_that_the_program_names_stays():
    files = {"src/bot.py": "open('src/w.txt')\n" + KIT, "src/w.txt": "1", "tests/test_bot.py": ""}
    assert project(files).entry == "src/bot.py"


REPORT = {"Izvestaj.docx": zip_files({"[Content_Types].xml": b""})}
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": KIT}], "nbformat": 4})


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (REPORT | {"kod.rar": b"Rar!\x1a\x07\0"}, "kod.rar is a RAR archive"),
        (REPORT | {"a.npz": zip_files({"w": b""}), "kod.tar.xz": b"\xfd7zXZ"}, "kod.tar.xz is an archive"),
        (REPORT | {"bot.jar": zip_files({"Bot.class": b""})}, "bot.jar is compiled Java"),
        (
            REPORT | {"a.sh": "#!/bin/sh", "b.zip": b"PK\3\4", "src/main.zig": "fn"},
            "main.zig is Zig",
        ),
        (REPORT, "no program in it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_that_holds_the_bot(files, words):
    with pytest.raises(BadUpload, match=words):
        project(files)


def test_a_notebook_beside_its_export_is_no_mistake():
    assert project({"bot.ipynb": NOTEBOOK, "player.py": KIT}).entry == "player.py"


def test_an_entry_can_be_chosen_by_its_path_with_the_outer_folders():
    files = {"src/a.py": KIT, "src/b.py": KIT, "tests/check.py": ""}
    assert read_upload("bot.zip", packed(files), entry="src/b.py").entry == "b.py"


def test_huge_sources_are_searched_only_at_their_ends():
    table = "WEIGHTS = [\n" + "1,\n" * MIB + "]\n"
    files = {"player.py": f"from tablic import run\n{table}run(pick)\n", "weights.py": table, "z.py": table}
    program = project(files)
    assert (program.entry, program.files["weights.py"]) == ("player.py", table.encode())
    assert sum(map(len, excerpts(program.files, program.files).values())) < 2.1 * MIB
