"""Projects run as they do at home."""

import contextlib
import sqlite3

import pytest

from bots_sandbox import Limits, Program, Violation, build, start
from bots_sandbox.limits import MIB
from tablic.referee.library import kit_library
from tests.bots_sandbox.bots import PICK, c, java, plays, project
from tests.bots_sandbox.helpers import ask, linux_only, program

pytestmark = linux_only

RUN = "from tablic import run\nrun(pick)\n"
MAIN = "from tablic import run\nfrom .ai import pick\ndef main():\n    run(pick)\n"
PROJECTS = {
    "a package alone": {
        "p/__init__.py": "N = 1",
        "p/__main__.py": "from . import N\nfrom .ai import pick\n" + RUN,
        "p/ai.py": PICK,
    },
    "a package with a random.py": {
        "README": "",
        "src/p/__init__.py": "",
        "src/p/cli/go.py": "from ..ai import pick\nimport random\nrandom.shuffle\n" + RUN,
        "src/p/cli/random.py": "",
        "src/p/ai.py": "import p\n" + PICK,
    },
    "a package that imports itself": {"v2/p/go.py": "from p.ai import pick\n" + RUN, "v2/p/ai.py": PICK},
    "imports from the top": {"bots/go.py": "from shared.ai import pick\n" + RUN, "shared/ai.py": PICK},
    "a src layout": {"go.py": "from p.ai import pick\n" + RUN, "src/p/ai.py": PICK},
    "a script of pyproject.toml": {
        "pyproject.toml": '[project.scripts]\np = "p:main"',
        "src/p/__init__.py": MAIN,
        "src/p/ai.py": PICK,
    },
    "Gradle": {
        "settings.gradle": "",
        "gradle/wrapper/gradle-wrapper.jar": "not a jar",
        "app/build.gradle": "",
        "app/src/main/java/module-info.java": "module p {}",
        "app/src/main/java/p/App.java": java(
            'App.class.getResource("/a b.txt").openStream();App.class.getResource("b.txt").openStream();',
            "App",
            "p",
        ),
        "app/src/main/java/p/b.txt": "",
        "app/src/main/resources/a b.txt": "",
        "app/src/test/java/p/Cases.java": "import org.assertj.core.api.*;",
    },
    "CMake": {
        "CMakeLists.txt": "add_executable(b app/play.cpp)\ntarget_include_directories(b PRIVATE core/api)",
        "app/play.cpp": c("if (seven() != SEVEN) return 1;", "#include <game/seven.hpp>"),
        "attic/game/seven.hpp": "#error an old copy",
        "core/api/game/seven.hpp": "#define SEVEN 7\nint seven();",
        "core/api/string.h": "#error it hides the system's",
        "core/seven.cpp": "int seven() { return 7; }",
        "test/seven.cpp": "#include <doctest.h>",
    },
}


@pytest.mark.parametrize("layout", PROJECTS)
@pytest.mark.slow
def test_a_project_plays_as_it_is_laid_out(layout):
    plays(project(PROJECTS[layout]))


def test_a_stored_bot_still_imports_what_it_did():
    source = "try:\n    from .ai import N\nexcept ImportError:\n    N = 0\n"
    source += "import json, tablic\nprint(json.dumps({'n': N}))"
    files = {"a/bot.py": source.encode(), "a/ai.py": b"N = 1", "json.py": b"1 / 0", "tablic.py": b"1 / 0"}
    with start(Program(files, "python", "a/bot.py"), Limits(), library=kit_library()) as process:
        assert ask(process) == {"n": 0}


def test_python_reads_an_uploaded_database_and_knows_time_zones(walls, tmp_path):
    with contextlib.closing(sqlite3.connect(tmp_path / "book")) as database:
        database.executescript("create table moves (n); insert into moves values (7)")
    source = """
        import datetime, json, sqlite3, zoneinfo
        [[n]] = sqlite3.connect("book").execute("select n from moves")
        summer = datetime.datetime(2020, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/Belgrade"))
        print(json.dumps({"n": n, "zone": summer.tzname()}))
    """
    with start(program(source, book=(tmp_path / "book").read_bytes()), Limits()) as process:
        assert ask(process) == {"n": 7, "zone": "CEST"}


def test_node_has_dev_stdin_one_core_and_its_memory_usage(walls):
    source = """import { cpus } from "node:os"; import fs from "node:fs";
        fs.createReadStream("/dev/stdin").once("data", (line) => console.log(JSON.stringify(
            {line: `${line}`, cores: cpus().length, used: process.memoryUsage().rss > 0})));"""
    with start(project({"bot.mjs": source}), Limits()) as process:
        assert ask(process, 7) == {"line": "7\n", "cores": 1, "used": True}


def test_node_may_start_workers_and_use_most_of_its_memory():
    source = """const { Worker } = require("worker_threads"), { once } = require("events");
        const held = Buffer.alloc(300 << 20, 1);
        const code = "require('worker_threads').parentPort.on('message', () => {})";
        Promise.all([1, 2, 3].map(() => once(new Worker(code, { eval: true }), "online")))
            .then((all) => console.log(JSON.stringify({ workers: all.length + held[0] - 1 })));"""
    with start(program(source, "javascript"), Limits()) as process:
        assert ask(process) == {"workers": 3}
    with (
        start(program(source, "javascript"), Limits(memory=256 * MIB)) as process,
        pytest.raises(Violation) as raised,
    ):
        ask(process)
    assert raised.value.kind == "memory"


def test_a_program_may_send_itself_the_signal_by_which_go_preempts():
    source = """#define _GNU_SOURCE
        #include <signal.h>
        #include <stdio.h>
        static volatile int got;
        static void note(int number) { got = 1; }
        int main(void) { signal(SIGURG, note); raise(SIGURG); printf("{\\"got\\": %d}\\n", got); }"""
    with start(build(program(source, "c")), Limits()) as process:
        assert ask(process) == {"got": 1}
