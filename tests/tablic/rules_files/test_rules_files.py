"""The rules in every other language, against the Python engine."""

import functools
import json
import re
import subprocess
from pathlib import Path

import pytest

from bots_sandbox import Program
from bots_sandbox.uploads import read_path
from tablic.house import house_program
from tablic.referee import Bot, Match, Terms, build_bot
from tablic.starters import RULES_FILES, STARTERS, rules_files, with_rules_file
from tests.bots_sandbox.helpers import needs
from tests.tablic.rules_files import harness

DRIVERS = {"c": "driver.c", "cpp": "driver.c", "java": "Driver.java", "javascript": "driver.js"}
DRIVERS |= {"rust": "driver.rs", "go": "driver.go", "csharp": "Driver.cs"}
RUNNERS = {
    "java": ["java", "-jar"],
    "javascript": ["node"],
    "csharp": ["dotnet", "exec", "--runtimeconfig", Path(__file__).with_name("driver.runtimeconfig.json")],
}
script = functools.cache(harness.script)


@pytest.mark.slow
@pytest.mark.parametrize("language", [name for name in RULES_FILES if name != "typescript"])
def test_a_rules_file_agrees_with_the_engine_on_100_000_moves(language, tmp_path):
    needs(language)
    entry, source = STARTERS[language].name, Path(__file__).with_name(DRIVERS[language]).read_bytes()
    built = build_bot(Program({entry: source}, language, entry), sandboxed=False)
    for path, content in built.files.items():
        (tmp_path / Path(path).name).write_bytes(content)
        (tmp_path / Path(path).name).chmod(0o700)
    given, expected = script(100_000)
    command = [*RUNNERS.get(language, []), tmp_path / Path(built.entry).name]
    said = subprocess.run(command, input=given, capture_output=True, text=True, timeout=300, check=True)
    for number, (line, wanted) in enumerate(zip(said.stdout.splitlines(), expected, strict=True)):
        assert line.strip() == wanted, f"line {number}"


# Each prints without a line end, reads a parameter, plays a move that it makes itself, and always challenges.
BOTS = {
    "c": {
        "src/main.c": """#include "tablic.h"
            static Move play(View *v) {
                printf("%g;", parameter(v, "x", 0));
                return best_move(v->rules, v->replay == NO_CARD ? v->hand : only(v->replay), v->table);
            }
            static bool always(View *v) { return v->pending.card != NO_CARD; }
            int main(void) { return tablic_run(play, always); }"""
    },
    "java": {
        "src/main/java/rs/klub/App.java": """package rs.klub;
            class App { public static void main(String[] a) { Tablic.run(v -> {
                System.out.print(v.parameter("x", 0) + ";");
                return v.rules.bestMove(v.hand, v.table);
            }, v -> v.pending != null); } }"""
    },
    "javascript": {
        "package.json": '{"type": "module"}',
        "src/index.js": """import { run } from "../tablic.cjs";
            run((v) => {
                process.stdout.write(`${v.parameters.x};`);
                return v.rules.bestMove(v.hand, v.table);
            }, (v) => v.pending);""",
    },
}


@pytest.mark.parametrize("language", BOTS)
def test_a_project_gets_the_rules_file_and_its_parameters_in_the_sandbox(language, tmp_path):
    needs(language)
    for path, text in (BOTS[language] | {"bot.toml": "[parameters]\nx = 1.5"}).items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    bots = [
        Bot("new", build_bot(read_path(tmp_path), sandboxed=True)),
        Bot("random", house_program("random")),
    ]
    report = next(Match(bots, Terms(target=1), "rules", 1, True).play())
    assert (report.fault, report.logs[0]) == (None, "1.5;" * 24)
    assert any(move.get("challenged", {}).get("by") == 0 for move in report.game["rounds"][0]["moves"])


@pytest.mark.parametrize(
    ("language", "files"),
    [
        ("c", {"bot.c": b'#include "tablic.h"', "include/tablic.h": b"// my own"}),
        ("c", {"bot.c": b'#include "../tablic.h"\n#include "/tmp/tablic.h"\n#include "bot.c/tablic.h"'}),
        ("c", {"bot.c": b'#include "tablic.h"', "tablic.h/data": b""}),
        ("java", {"Bot.java": b"class Tablic { Tablic.Move move; }"}),
        ("csharp", {"Bot.cs": b"class Tablic { Tablic.Move move; }"}),
        ("go", {"bot.go": b"func main() { RunTablic() }", "own.go": b"func RunTablic() {}"}),
        ("rust", {"bot.rs": b"mod tablic;", "tablic.rs/data": b""}),
        ("typescript", {"bot.ts": b'import "../tablic.cjs";'}),
        ("javascript", {"bot.js": b"// plays Tablic"}),
    ],
)
def test_nothing_is_added_over_a_bots_own_code_or_outside_its_folder(language, files):
    program = Program(files, language, next(iter(files)))
    assert with_rules_file(program) == program


@pytest.mark.parametrize("language", RULES_FILES)
def test_new_writes_the_rules_beside_the_starter_and_the_folder_is_that_bot(tablic, language):
    name = f"mine{STARTERS[language].suffix}"
    tablic("new", f"folder/{name}")
    program = read_path(Path("folder"))
    assert (program.entry, set(program.files)) == (
        name,
        {name, *(file.name for file in rules_files(language))},
    )


@pytest.mark.slow
def test_typescripts_types_name_all_that_the_javascript_file_has_and_nothing_else():
    needs("javascript")
    declared = RULES_FILES["typescript"].read_text()
    given = script(100_000)[0].split("\n")[:2]
    survey = """const rules = require(process.argv[1]);
        const [start, request] = process.argv.slice(2).map(JSON.parse);
        const view = new rules.View(start).read(request);
        const names = (it) => [...Object.keys(it), ...Object.getOwnPropertyNames(it.__proto__)];
        const found = { View: names(view), Rules: names(view.rules), Round: names(view.sample()) };
        console.log(JSON.stringify(found));"""
    found = json.loads(subprocess.check_output(["node", "-e", survey, RULES_FILES["javascript"], *given]))
    for name, members in found.items():
        declaring = "Round|Position" if name == "Round" else name
        bodies = re.findall(rf"(?ms)^export \w+ (?:{declaring}) \{{$(.*?)^\}}", declared)
        assert set(re.findall(r"(?m)^  (\w+)", "".join(bodies))) == set(members), name
