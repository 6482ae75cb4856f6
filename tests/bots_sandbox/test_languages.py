"""Building and running in each language."""

import dataclasses
import platform
import re
import shutil
import subprocess
import uuid
from pathlib import Path

import psutil
import pytest

from bots_sandbox import (
    LANGUAGES,
    BuildFailed,
    Limits,
    Program,
    Violation,
    build,
    building,
    diagnosis,
    elf,
    language_problem,
    start,
)
from bots_sandbox.launch import Walls
from bots_sandbox.limits import MIB
from bots_sandbox.program import unzip_files, zip_files
from bots_sandbox.uploads import read_upload
from tests.bots_sandbox.helpers import ask, linux_only, needs, program

pytestmark = linux_only


def answer_of(bot, request=None, limits=None):
    with start(build(bot), limits or Limits()) as process:
        try:
            return ask(process, request)
        except Violation as violation:
            violation.add_note(process.log())
            raise


def uploaded(files):
    bot = read_upload(
        "bot.zip",
        zip_files({path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}),
    )
    needs(bot.language)
    return bot


def failure_of(bot):
    with pytest.raises(BuildFailed) as raised:
        build(bot)
    return raised.value


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("walls", ["landlock", "both"], indirect=True)  # bubblewrap alone only allows more
@pytest.mark.slow
def test_a_language_passes_its_self_test(language, walls):
    needs(language)
    assert language_problem(language) is None


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.slow
def test_a_language_works_at_home_too(language):
    needs(language)
    assert language_problem(language, sandboxed=False) is None


def test_a_missing_tool_is_named_with_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    problem = diagnosis._self_test.__wrapped__(LANGUAGES["java"], Walls.NONE)
    assert "javac" in problem
    assert "apt install default-jdk-headless" in problem


def test_an_unknown_language_is_a_problem_too():
    assert "no language named 'cobol'" in language_problem("cobol")


def test_only_python_is_spared_flushing():
    assert [name for name, language in LANGUAGES.items() if not language.must_flush] == ["python"]


def test_a_program_that_needs_no_build_is_returned_as_it_is():
    bot = program("print(1)")
    assert build(bot) is bot


def test_a_built_program_can_be_stored_and_is_not_built_again():
    source = program('#include <stdio.h>\nint main(void) { puts("{}"); }', "c")
    with pytest.raises(ValueError, match="must be built"):
        start(source, Limits())
    built = build(source)
    stored = Program(unzip_files(zip_files(built.files)), built.language, built.entry)
    assert build(stored) is stored
    assert answer_of(stored) == {}


def test_c_may_be_several_files_with_data_and_a_test_of_its_own():
    bot = uploaded(
        {
            "src/player.c": '#include <stdio.h>\n#include "lib/root.h"\n#include "../tables.c"\n'
            "int main(void) {"
            ' int n; fscanf(fopen("n.txt", "r"), "%d", &n); printf("{\\"a\\": %d}\\n", root(n) + TEN); }',
            "tables.c": "int TEN = 10;",
            "lib/root.h": "int root(int);",
            "-o.C": "#include <math.h>\nint root(int n) { int class = sqrt(n); return class; }",
            "src/tests/check.c": "int main(void) { return 1; }",
            "n.txt": "49",
        }
    )
    assert answer_of(bot) == {"a": 17}


@pytest.mark.slow
def test_cpp_may_use_threads_and_a_c_file():
    source = """#include <cstdio>
#include <thread>
extern "C" int seven(void);
int main() { int n = 0; std::jthread([&] { n = seven(); }).join(); std::printf("{\\"a\\": %d}\\n", n); }"""
    assert answer_of(uploaded({"a.cc": source, "seven.c": "int seven(void) { return 7; }"})) == {"a": 7}


@pytest.mark.slow
def test_java_may_have_packages_a_library_data_and_a_renamed_file(monkeypatch):
    library = build(
        program(
            "package lib; public class Ten { public static int N = 10; "
            "public static void main(String[] a) {} }",
            "java",
        )
    )
    # The supervisor has the most to answer here; the library was built behind the usual walls.
    monkeypatch.setenv("BOTS_SANDBOX_WALLS", "landlock")
    source = """package rs.igra;
        import java.nio.file.*;
        class Helper {}
        public class Igrac { public static void main(String[] arguments) throws Exception {
            int n = Integer.parseInt(Files.readString(Path.of("težine.txt"))) + lib.Ten.N + util.One.N;
            Files.writeString(Files.createTempFile("note", ".txt"), "named by SecureRandom");
            System.out.println("{\\"č\\": " + n + "}");
        } }"""
    files = {
        "src/Igrac (1).java": source,
        "src/util/One.java": "package util; public class One { public static int N = 1; }",
        "lib/ten 1.jar": library.files[library.entry],
        "težine.txt": "100",
    }
    assert answer_of(uploaded(files)) == {"č": 111}


@pytest.mark.parametrize(
    "files",
    [
        {"index.js": 'console.log(JSON.stringify({a: require("seven") + +require("fs").readFileSync("n")}))'},
        {
            "bot.mjs": 'import n from "seven"; import fs from "fs/promises";'
            'console.log(`{"a": ${n + +await fs.readFile("n")}}`)'
        },
    ],
)
def test_javascript_may_bring_modules_and_data(files, walls):
    assert answer_of(uploaded({**files, "node_modules/seven/index.js": "module.exports = 7", "n": "10"})) == {
        "a": 17
    }


@pytest.mark.parametrize(
    ("language", "source", "words"),
    [
        ("c", "#include <stdio.h>\nint main(void) { puts(1, 2); }", "bot.c:2:"),
        ("c", "int missing(void);\nint main(void) { return missing(); }", "undefined reference to `missing'"),
        ("cpp", "#include <utility>\nint main() { std::pair<int, int> p(1, 2, 3); }", "bot.cpp:2:"),
        ("java", "class Bot { public static void main(String[] a) { int n = true; } }", "Bot.java:1: error"),
        ("java", "class Bot {}", "has a main method"),
    ],
)
@pytest.mark.slow
def test_the_compilers_words_are_shown_without_the_paths_of_this_machine(language, source, words):
    failure = failure_of(program(source, language))
    assert str(failure) == f"The {LANGUAGES[language].title} source did not compile."
    assert words in failure.output
    assert not re.findall(r"(?<![\w>+./])/\w+/\S*", failure.output)


@pytest.mark.parametrize(
    "theft",
    ['#include "{file}"', 'asm(".section .rodata; .incbin \\"{file}\\"; .text");'],
    ids=["include", "incbin"],
)
@pytest.mark.slow
def test_a_compiler_cannot_read_a_file_outside(theft, walls, canary):
    Path(canary["file"]).write_text('const char *stolen = "secret";')
    thief = program(theft.format(**canary) + "\nint main(void) {}", "c")
    assert "secret" not in failure_of(thief).output
    unguarded = build(thief, sandboxed=False)
    assert b"secret" in unguarded.files[unguarded.entry]


SLOW = "#define A(x) x x x x x x x x x x\nint main(void) { volatile int n = 0; A(A(A(A(A(A(n++;)))))) }"


@pytest.mark.parametrize(
    ("source", "limit", "words"),
    [
        (SLOW, {"memory": 64 * MIB}, "memory"),
        # A fast machine would reach the usual memory limit first.
        (SLOW, {"cpu_seconds": 1, "memory": 4096 * MIB}, "CPU time limit exceeded"),
        (
            "char big[4 << 20] = {1};\nint main(int n) { return big[n]; }",
            {"scratch": 2 * MIB},
            "scratch folder|File size",
        ),
    ],
    ids=["memory", "time", "disk"],
)
@pytest.mark.slow
def test_a_compiler_has_limits(source, limit, words, monkeypatch):
    monkeypatch.setattr(LANGUAGES["c"], "build_limits", dataclasses.replace(building.BUILD_LIMITS, **limit))
    failure = failure_of(program(source, "c"))
    assert any(word in f"{failure} {failure.output}" for word in words.split("|"))


def test_a_compiler_that_takes_too_long_is_ended_with_its_helpers(monkeypatch):
    monkeypatch.setattr(building, "BUILD_SECONDS", 0.2)
    name = f"slow-{uuid.uuid4()}.c"
    needs("c")
    assert str(failure_of(Program({name: SLOW.encode()}, "c", name))) == "The compiler took too long."
    helpers = [
        process for process in psutil.process_iter(["cmdline"]) if name in (process.info["cmdline"] or [])
    ]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in psutil.wait_procs(helpers, 1)[1])


def test_too_many_source_files_are_refused_before_compiling():
    files = {f"{number}.c": b"" for number in range(building.MAX_SOURCES + 1)}
    assert "more than 500 files" in str(failure_of(Program(files, "c", "0.c")))


def test_a_static_executable_runs_and_a_dynamic_one_is_refused(tmp_path):
    needs("c")
    (tmp_path / "a.c").write_text('#include <stdio.h>\nint main(void) { puts("{}"); }')
    subprocess.run([shutil.which("gcc"), "-static-pie", "a.c", "-o", "static"], cwd=tmp_path, check=True)
    subprocess.run([shutil.which("gcc"), "a.c", "-o", "dynamic"], cwd=tmp_path, check=True)
    assert answer_of(read_upload("my bot", (tmp_path / "static").read_bytes())) == {}
    dynamic = Program({"bot": (tmp_path / "dynamic").read_bytes()}, "executable", "bot")
    assert "Link it statically" in str(failure_of(dynamic))


def test_an_executable_for_another_processor_is_refused_by_name():
    [other] = set(elf.MACHINES.values()) - {platform.machine()}
    assert f"is for Linux on {other}" in str(failure_of(read_upload("bot", elf.echo_program(other))))


# Memory is sampled, so a program that ended at once might never be measured.
HOGS = {
    "c": "#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\nchar *volatile p;\n"
    "int main(void) { for (int i = 0; i < 200; i++) memset(p = malloc(1 << 20), 1, 1 << 20);"
    "sleep(10); }",
    "java": "class Bot { public static void main(String[] a) { byte[][] held = new byte[200][1 << 20]; } }",
    "javascript": "const held = []; for (let i = 0; i < 200; i++) held.push(new Array(1 << 17).fill(0.5));"
    "setTimeout(() => held, 10000);",
}


@pytest.mark.parametrize("language", HOGS)
@pytest.mark.slow
def test_too_much_memory_is_called_that_in_every_language(language):
    with pytest.raises(Violation) as raised:
        answer_of(program(HOGS[language], language), limits=Limits(memory=128 * MIB))
    assert raised.value.kind == "memory"


READERS = {
    "c": '#include <stdio.h>\nint main(void) { printf("{\\"read\\": %d}\\n", fopen("FILE", "r") != NULL); }',
    "java": """class Bot { public static void main(String[] a) { int read = 1;
        try { new java.io.FileInputStream("FILE"); } catch (Exception e) { read = 0; }
        System.out.println("{\\"read\\": " + read + "}"); } }""",
    "javascript": 'require("fs").readFile("FILE", error => console.log(JSON.stringify({read: +!error})))',
}


@pytest.mark.parametrize("language", READERS)
@pytest.mark.slow
def test_the_walls_hold_in_every_language(language, canary, monkeypatch):
    bot = build(program(READERS[language].replace("FILE", canary["file"]), language))
    with start(bot, Limits(), sandboxed=False) as process:
        assert ask(process) == {"read": 1}
    for wall in ("landlock", "bubblewrap") if shutil.which("bwrap") else ("landlock",):
        monkeypatch.setenv("BOTS_SANDBOX_WALLS", wall)
        assert answer_of(bot) == {"read": 0}
