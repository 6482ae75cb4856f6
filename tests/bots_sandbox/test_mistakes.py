"""A bot that fails its check is told how to mend it."""

import dataclasses
import re
import sys

import pytest

from bots_sandbox import LANGUAGES
from bots_sandbox.uploads import read_upload
from tablic.messages import TEXTS
from tablic.referee import Terms, describe
from tablic.referee.mistakes import MISTAKES
from tests.bots import notebook
from tests.bots_sandbox.bots import KIT, NODE, PICK, QUICK, c, java, plays, project, rejection
from tests.bots_sandbox.helpers import linux_only, needs

pytestmark = linux_only

RAW = "import json\nwhile True:\n    print(json.dumps(json.loads(input(%s))['options'][0]))"
WITH_RAND = '[package]\nname = "a"\nedition = "2021"\n[dependencies]\nrand = "0.8"'


def go(body, imported):
    return f"package main\nimport {imported}\nfunc main() {{ {body} }}"


CASES = [
    ("other_language", {"a.py": c()}, "like C, but it was sent as Python"),
    ("other_language", {"a.py": NODE + "const a = 1;"}, "like JavaScript"),
    ("other_language", {"a.js": PICK + KIT}, "like Python"),
    ("other_language", {"a.c": "#include <vector>\n" + c()}, "with .cpp"),
    ("module_kind", {"a.mjs": NODE}, ""),
    ("newer_syntax", {"a.js": "delete Map.groupBy; Map.groupBy([]);" + NODE}, "is JavaScript (Node.js"),
    ("notebook_command", {"a.py": "import b\n" + KIT, "b.py": "!pip install x"}, "!pip install x works only"),
    ("notebook_command", {"a.py": "get_ipython().kernel\n" + KIT}, "get_ipython works only"),
    ("notebook_only", {"a.ipynb": notebook("x = 1", "from tablic import lab", KIT)}, "(cell 2, line 1)"),
    ("notebook_command", {"a.py": "from google.colab import drive\n" + KIT}, "import drive works only"),
    ("processes", {"a.py": "import subprocess\nsubprocess.run(['./missing'])\n" + KIT}, ""),
    ("processes", {"a.js": "require('child_process').execFileSync('./missing');" + NODE}, ""),
    ("network", {"a.py": "import socket\nsocket.socket()\n" + KIT}, ""),
    ("database", {"a.py": "import sqlite3\nsqlite3.connect('new.db')\n" + KIT}, ""),
    ("dev_stdin", {"a.py": "open('/dev/stdin')\n" + KIT}, ""),
    ("misnamed_file", {"a.py": "import Cards\n" + KIT, "cards.py": ""}, "uploaded as cards.py"),
    ("misnamed_file", {"a.py": "open(r'C:\\my\\w.txt')\n" + KIT, "d/w.txt": ""}, r"C:\my\w.txt, but"),
    ("misnamed_file", {"a.js": "require('fs').readFileSync('W');" + NODE, "w": ""}, "uploaded as w."),
    ("misnamed_file", {"a.c": '#include "Cards.h"\n' + c(), "cards.h": ""}, "uploaded as cards.h"),
    ("misnamed_file", {"a.c": c('fgetc(fopen("W.bin", "r"));'), "w.bin": ""}, "uploaded as w.bin"),
    ("writing", {"a.py": "open('out.txt', 'w')\n" + KIT}, ""),
    ("writing", {"a.js": "require('fs').mkdirSync('logs');" + NODE}, ""),
    ("file_not_uploaded", {"a.py": "open('w.txt')\n" + KIT}, "looked for w.txt"),
    ("python_library", {"a.py": "from scipy.stats import norm\n" + KIT}, "scipy is not installed"),
    ("node_library", {"a.mjs": "import 'chalk';"}, "chalk is not installed"),
    ("rust_library", {"Cargo.toml": WITH_RAND, "src/main.rs": "fn main() {}"}, "rand is not"),
    ("rust_library", {"a.rs": "use rand::Rng;\nfn main() {}"}, "rand is not"),
    ("go_library", {"a.go": go("", '_ "example.com/lib"')}, "example.com/lib is not"),
    ("cgo", {"a.go": 'package main\nimport "C"\nfunc main() {}'}, ""),
    ("csharp_library", {"A.cs": "using Newtonsoft.Json;\nConsole.ReadLine();"}, "Newtonsoft is not"),
    ("node_library", {"a.ts": 'import lodash from "lodash";\nlodash.sum([]);'}, "lodash is not"),
    ("types", {"a.ts": 'const points: number = "ten";'}, "a.ts:1:7: error"),
    ("other_language", {"a.js": "let points: number = 10;" + NODE}, "with .ts"),
    ("other_language", {"a.py": "fn main() {}"}, "with .rs"),
    ("misnamed_file", {"a.rs": 'fn main() { std::fs::read("W.bin").unwrap(); }', "w.bin": ""}, "w.bin"),
    ("file_not_uploaded", {"A.cs": 'File.ReadAllText("w.bin");'}, "looked for w.bin"),
    ("writing", {"a.go": go('panic(os.WriteFile("log", nil, 0o600))', '"os"')}, ""),
    ("processes", {"a.rs": 'fn main() { std::process::Command::new("ls").status().unwrap(); }'}, ""),
    ("java_library", {"A.java": "import com.google.gson.Gson;" + java()}, "com.google.gson is not"),
    ("c_library", {"a.c": "#include <cjson/missing.h>\n" + c()}, "cjson/missing.h is not"),
    ("input_with_kit", {"a.py": "input()\n" + KIT}, ""),
    ("prompt", {"a.py": RAW % "'> '"}, ""),
    ("reading_all", {"a.py": "import sys\nsys.stdin.read()"}, ""),
    ("reading_all", {"a.js": "require('fs').readFileSync('/dev/stdin', 'utf8')"}, ""),
    ("no_run", {"a.py": "from tablic import run\n" + PICK}, ""),
    ("no_loop", {"a.js": "function play() {}"}, ""),
]
WAITING = ("input_with_kit", "prompt", "reading_all")


def pattern_of(code):
    return ".+".join(map(re.escape, re.split(r"%\(\w+\)s", TEXTS[code])))


@pytest.mark.parametrize(("code", "files", "words"), CASES, ids=[case[0] for case in CASES])
@pytest.mark.slow
def test_a_known_mistake_gets_its_advice(code, files, words):
    # A bot is taken to be waiting only if its runtime starts in less than half of this time.
    told = rejection(project(files), dataclasses.replace(QUICK, start_ms=1000) if code in WAITING else QUICK)
    assert re.search(pattern_of(f"mistake_{code}"), told), told
    assert words in told


@pytest.mark.parametrize(
    ("since", "line"),
    [
        ((3, 12), "type Hand = list[str]"),
        ((3, 12), "def first[T](cards: list[T]): pass"),
        ((3, 12), 'print(f"top: {dict(a=1)["a"]}")'),
        ((3, 12), "from itertools import batched"),
        ((3, 14), "try: pass\nexcept KeyError, ValueError: pass"),
    ],
)
@pytest.mark.slow
def test_a_newer_pythons_feature_is_named_as_such(since, line):
    bot = project({"a.py": f"{line}\n{KIT}"})
    if sys.version_info >= since:
        assert plays(bot)
    else:
        assert f"The language here is Python {LANGUAGES['python'].version()}" in rejection(bot)


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "def play(view)\n    pass\n" + KIT},
        {"a.py": "print 'hello'\n" + KIT},
        {"a.py": 'print(f"{1")\n' + KIT},
        {"a.py": "from typing import Lsit\n" + KIT},
        {"a.js": "if (true {}\n" + NODE},
        {"a.js": "JSON.parse('{');" + NODE},
    ],
    ids=["colon", "Python 2", "brace", "name", "bracket", "JSON"],
)
@pytest.mark.slow
def test_a_typing_error_gets_no_advice(files):
    told = rejection(project(files))
    assert "Error" in told
    assert not any(re.search(pattern_of(code), told) for code in MISTAKES), told


def test_every_known_mistake_is_tried():
    assert {f"mistake_{code}" for code, _, _ in CASES} == set(MISTAKES)


def test_an_ordinary_bug_gets_no_advice_and_a_traceback_with_the_authors_name_for_the_file():
    program = read_upload("moj igrač.py", b"1 / 0\n" + KIT.encode())
    told = rejection(program)
    assert not any(re.search(pattern_of(code), told) for code in MISTAKES)
    assert 'File "moj igrač.py", line 1' in told
    assert "bot.py" not in told + describe(program)


def test_a_slow_bot_is_told_the_limits_and_its_time_and_nothing_of_json():
    source = "from tablic import run\ndef play(view):\n    while True: pass\nrun(play)"
    told = rejection(project({"a.py": source}), Terms(move_ms=20, bank_ms=30))
    used = re.search(r"had taken (\d+) ms of computing. Each may take 20 ms, .* bank of 30 ms a game", told)
    assert int(used[1]) >= 50
    assert "JSON" not in told


@pytest.mark.parametrize(
    ("name", "body", "signal"),
    [
        ("igrac.c", "return *(volatile int *) 0;", "Segmentation"),
        ("igrac.c", "volatile int room[999] = {n}; return worth(n + 1) + room[n % 9];", "Segmentation"),
        ("igrac.cpp", "if (n) throw n; return 0;", "Abort"),
    ],
    ids=["null pointer", "endless recursion", "exception"],
)
def test_a_crash_in_c_gives_the_function_and_the_line(name, body, signal, monkeypatch):
    monkeypatch.setenv("BOTS_SANDBOX_WALLS", "landlock" if name.endswith("cpp") else "auto")
    source = c('printf("%d", worth(getchar()));', f"__attribute__((noinline)) int worth(int n) {{ {body} }}")
    told = rejection(read_upload(name, source.encode()))
    assert signal in told
    assert re.search(rf"Crashed in worth\S* .*at {name}:3\n", told), told


@pytest.mark.parametrize(
    "weakness",
    [
        "len(request.get('table', '')) >= 10",
        "request['type'] == 'challenge'",
        "request.get('challenged')",
        "request.get('stock') == 0 and len(request['hand']) == 1",
    ],
    ids=["a crowded table", "asked to challenge", "challenged", "the last card"],
)
def test_the_check_finds_a_bot_that_fails_only_in_a_rare_position(weakness):
    # It takes all that it can, which keeps tables small, but for one short move.
    source = f"""import json, sys
for line in sys.stdin:
    request = json.loads(line)
    assert not ({weakness})
    best = max(request["options"], key=lambda move: len(move.get("take", "")))
    is_short = request["type"] == "play" and request["stock"] < 12 and not request["challenged"]
    print(json.dumps({{**best, "take": []}} if is_short else best))"""
    assert "AssertionError" in rejection(project({"a.py": source}))
    plays(project({"a.py": source.replace("assert ", "")}))


@pytest.mark.parametrize("files", [{"a.py": KIT}, {"a.js": NODE}, {"A.java": java()}, {"a.c": c()}], ids=min)
def test_a_check_names_the_entry_the_languages_version_and_what_was_left_out(files):
    program = project(files | {"README": "", "tests/one.txt": ""})
    needs(program.language)
    assert re.fullmatch(
        rf"The bot starts from {min(files)}, as .*\d\d.*\nLeft out.*: tests/\.", describe(program)
    )
