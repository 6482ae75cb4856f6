import re
import subprocess
import zlib
from pathlib import Path

import pytest
from pygments.lexers import JavaLexer

from arena.similarity.fingerprinting import earlier_base_files, fingerprints, tokens
from arena.similarity.fingerprinting.fingerprints import source_files, summarise
from arena.similarity.fingerprinting.packed_libraries import library_files
from bots_sandbox import LANGUAGES, Program
from bots_sandbox.uploads import read_path
from tablic.starters import STARTERS
from tests.reference import reference_path


@pytest.fixture
def league():
    """These tests need no database."""


def summary(language, source, **others):
    entry = LANGUAGES[language].usual_entry
    files = {path: text.encode() for path, text in ({entry: source} | others).items()}
    return summarise(source_files(Program(files, language, entry)))


def fingerprint(language, source, **others):
    return set(summary(language, source, **others).own.tolist())


@pytest.mark.parametrize("language", STARTERS)
def test_names_comments_and_layout_leave_a_fingerprint_as_it_is(language):
    program = read_path(STARTERS[language])
    source = program.files[program.entry].decode()
    comment = "# mine" if language == "python" else "/* my 'own'\n work */"
    disguised = (
        re.sub(r"\bbest\b", "najbolji", source).replace("\n\n", f"\n{comment}\n\n\n").replace(", ", ",  ")
    )
    assert len(fingerprint(language, source)) > 50
    assert fingerprint(language, disguised) == fingerprint(language, source)


RESTYLED = [
    (
        "typescript",
        "function top(all, n) { var seen = new Map(); for (var c of all)"
        " if (c == n) seen.set(c, 'x'); return n }",
        'import { Card } from "./cards";\nexport function top(all: Card[], n?: number): number {\n'
        " const seen = new Map<Card, string>(); for (const c of all) { if (c === n) { seen.set(c, `x`); } }"
        " return n; }",
    ),
    (
        "rust",
        "fn top(all: &Hand) -> u8 { let seen = HashMap::new(); let n = 0;"
        " for c in all { seen.add(c, '\"'); } n }",
        "use std::fmt;\n#[inline]\npub fn top(all: &'static Hand) -> u8 {\n let mut seen ="
        ' std::collections::HashMap::new(); let mut n: usize = 0; for c in all { seen.add(c, r#"a"b"#) }'
        " return n; }",
    ),
    (
        "go",
        'func top(all []int) int { n := 0; for _, c := range all { n++; say(c, "a") }; return n * len(all) }',
        'package main\nimport (\n "fmt"\n)\nfunc top(all []int) int {\n var n = 0\n for _, c := range all {\n'
        " n += 1\n say(c, `//`,\n)\n }\n return (n * len(all))\n}",
    ),
    (
        "csharp",
        'int Top(List<Card> all) { var seen = new List<Card>(); Say("a");'
        " return Math.Max(n, all.Count - 1); }",
        "using System.Linq;\n#region mine\npublic static"
        " int Top(System.Collections.Generic.List<Card> all)\n{"
        ' List<Card> seen = new List<Card>(); Say(@"\\"); return Max(this.n, all.Count - 1); }',
    ),
    (
        "javascript",
        "var best = null; var sums = cards.map(c => c * 2); for (var i = 0; i < n; i++)"
        " if (a == b) best = 'x';",
        '"use strict"\nlet best = null\nconst sums = cards.map((c) => c * 2,)\n'
        "for (let i = 0; i < n; i += 1) {\n if (a === b) {\n best = `x`\n }\n}",
    ),
    (
        "cpp",
        "using namespace std; int top(vector<int> &all) { map<int, int>::iterator at = seen.find(3);"
        " for (size_t i = 0; i < n; i++) if (all[i] > most) most = max(most, all[i]); return NULL; }",
        "#include <map>\nstatic int top(const std::vector<int>& all) { auto at = this->seen.find(3);"
        " for (std::size_t i = 0; i < n; ++i) { if (all[i] > most) { most = std::max(most, all[i]); } }"
        " return (nullptr); }",
    ),
    (
        "c",
        "int top() { struct move best = all[0]; while (n > 0) n = n - step(best) * 2; return n; }",
        "static inline int\ntop (void)\n{ const move best = all[0]; while (n > 0) { n = n"
        " - (step (best) * 2); } return n; }",
    ),
    (
        "java",
        "int top(java.util.List<Card> all) { List<Card> seen = new ArrayList<Card>();"
        " return Math.max(n, all.size() - 1); }",
        "import java.util.List;\n@Override\npublic int top(final List<Card> all) { final"
        " var seen = new ArrayList<>();"
        " return max(this.n, all.size() - 1); }",
    ),
    (
        "python",
        "import math\ndef top(a, b):\n  if (a and b): return math.sqrt(a) + \\\n len('x'"
        " 'y'); pass\n  return a, b",
        'from math import (\n sqrt,\n)\ndef top(\n a,\n b,\n):\n """Mine."""\n if a and'
        ' b:\n  return (sqrt(a)\n + len("xy"))\n return (a, b)',
    ),
]


@pytest.mark.parametrize(("language", "source", "restyled"), RESTYLED, ids=[each[0] for each in RESTYLED])
def test_a_formatter_or_a_clean_up_leaves_a_fingerprint_as_it_is(language, source, restyled):
    assert len(fingerprint(language, source)) > 5
    assert fingerprint(language, restyled) == fingerprint(language, source)


@pytest.mark.parametrize("filler", ["# " + "x" * 3_000_000, "a = b + 1\n" * 25_000], ids=["comment", "code"])
def test_filler_hides_nothing(filler):
    source = STARTERS["python"].read_text()
    assert fingerprint("python", source) <= fingerprint("python", f"{filler}\n{source}")
    assert fingerprint("python", source) <= fingerprint("python", filler, **{"z.py": source})


def test_more_code_than_is_read_is_noted(monkeypatch):
    monkeypatch.setattr(fingerprints, "MAX_TOKENS", 100)
    assert [summary("python", "a = 1\n" * lines).is_partial for lines in (30, 40)] == [False, True]


def test_a_packed_library_is_told_from_its_authors_files():
    own = {"bot.cpp": b"// Copyright (c) Ana\n", "lib/search.cpp": b"// Copyright (c) Ana\n", "LICENSE": b""}
    packed = {
        "json.hpp": b"// SPDX-License-Identifier: MIT\n",
        "third_party/rng.h": b"",
        "node_modules/a/index.js": b"",
        "eigen/COPYING.MPL2": b"",
        "eigen/src/Core.h": b"",
        "sorted/list.py": b"",
        "sorted-2.dist-info/RECORD": b"sorted/list.py,,\nsorted-2.dist-info/RECORD,,\nbot.cpp,,\n",
    }
    assert library_files(Program(own | packed, "cpp", "bot.cpp")) == set(packed)


def test_a_program_without_source_has_an_empty_fingerprint():
    assert not len(summarise(source_files(Program({"bot": b"\x7fELF"}, "executable", "bot"))).whole)


def test_an_earlier_base_file_is_found_however_far_down_it_is():
    known = {zlib.crc32(b"word = word + word * word - word /")}
    text = "pass\n" * 3000 + "a = b + c * d - e / f\n"
    assert list(earlier_base_files.passages("python", [text], known)) == [[(15_000, 15_018)]]


def test_pygments_never_gets_a_long_text_at_once(monkeypatch):
    lengths, real = [], JavaLexer.get_tokens_unprocessed
    monkeypatch.setattr(
        JavaLexer, "get_tokens_unprocessed", lambda self, text: lengths.append(len(text)) or real(self, text)
    )
    list(earlier_base_files.passages("java", ["x = 1; " * 3000], set()))
    assert max(lengths) == 6000


@pytest.mark.parametrize("line", ["const mark = /`/;", "text.split(/[/*]/);"])
def test_a_regular_expression_hides_nothing_after_it(line):
    source = STARTERS["javascript"].read_text()
    assert fingerprint("javascript", source) <= fingerprint("javascript", f"{line}\n{source}")


def test_a_bot_that_lies_in_a_vendors_folder_has_its_own_files_there():
    assert not library_files(Program({"external/bot.c": b"", "external/a.c": b""}, "c", "external/bot.c"))


@pytest.mark.parametrize(
    ("language", "original", "copy"),
    [("javascript", "original.js", "no-semicolons.js"), ("cpp", "original.cpp", "qualified.cpp")],
)
def test_a_whole_restyled_bot_has_the_same_fingerprint(language, original, copy):
    texts = [reference_path(f"course/restyled-copy/{name}").read_text() for name in (original, copy)]
    assert fingerprint(language, texts[0]) == fingerprint(language, texts[1]) != set()


def test_the_systems_python_reads_the_same_tokens():
    system = ["/usr/bin/python3", "-c"]
    if not Path(system[0]).exists() or subprocess.run([*system, "import tomllib"], check=False).returncode:
        pytest.skip("the system has no Python 3.11 or later")
    source = STARTERS["cpp"].read_text() + STARTERS["c"].read_text()
    script = "import runpy, sys; print(runpy.run_path(sys.argv[1])['tokenize']('c', sys.argv[2], 9999).words)"
    printed = subprocess.check_output([*system, script, tokens.__file__, source], text=True)
    assert printed.strip() == str(tokens.tokenize("c", source, 9999).words)
