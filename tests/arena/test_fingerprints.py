import re

import pytest
from pygments.lexers import JavaLexer

from arena.bots import fingerprints
from arena.bots.fingerprints import fingerprint
from bots_sandbox import LANGUAGES, Program
from bots_sandbox.uploads import read_path
from tablic.starters import STARTERS


@pytest.fixture
def league():
    """These tests need no database."""


@pytest.mark.parametrize("language", STARTERS)
def test_names_comments_and_layout_leave_a_fingerprint_as_it_is(language):
    program = read_path(STARTERS[language])
    source = program.files[program.entry].decode()
    comment = "# mine" if language == "python" else "/* my 'own'\n work */"
    disguised = (
        re.sub(r"\bbest\b", "najbolji", source).replace("\n\n", f"\n{comment}\n\n\n").replace(", ", ",  ")
    )
    changed = Program({**program.files, program.entry: disguised.encode()}, language, program.entry)
    assert len(fingerprint(program)) > 100
    assert fingerprint(changed) == fingerprint(program)


@pytest.mark.parametrize("language", STARTERS)
def test_reading_a_window_at_a_time_gives_the_same_as_reading_all(language, monkeypatch):
    starter = read_path(STARTERS[language])
    long = Program({starter.entry: starter.files[starter.entry] * 12}, language, starter.entry)
    in_windows = fingerprint(long)
    monkeypatch.setattr(fingerprints, "_WINDOW", 10**6)
    assert fingerprint(long) == in_windows


def test_the_lexer_never_gets_a_long_text_at_once(monkeypatch):
    lengths, real = [], JavaLexer.get_tokens_unprocessed
    monkeypatch.setattr(
        JavaLexer, "get_tokens_unprocessed", lambda self, text: lengths.append(len(text)) or real(self, text)
    )
    fingerprint(Program({"Bot.java": b"x = 1; " * 3000}, "java", "Bot.java"))
    assert max(lengths) == 6000


def test_a_program_without_source_has_an_empty_fingerprint():
    assert not LANGUAGES["executable"].suffixes
    assert fingerprint(Program({"bot": b"\x7fELF"}, "executable", "bot")) == set()
