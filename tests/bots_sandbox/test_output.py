"""Sorting what a program prints into answers and its log."""

import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots_sandbox import Limits, Violation
from bots_sandbox.output import Log, Output, readable


def card_answer(line):
    try:
        answer = json.loads(line)
    except ValueError:
        return None
    return answer if "card" in answer else None


def feed(output, *chunks):
    return [answer for chunk in chunks if (answer := output.find_answer(chunk, card_answer))]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.integers(0, 70)))
def test_the_answer_is_found_however_the_stream_is_cut(cuts):
    noise = b'hello\nsaw {"card": "2C"}\n{"type": "play"}\n[1]\n\xff\xfe\n'
    stream = noise + b'{"card": "8H"}\n'
    edges = [0, *sorted(cuts), len(stream)]
    output = Output(Limits())
    assert feed(output, *(stream[a:b] for a, b in itertools.pairwise(edges))) == [{"card": "8H"}]
    assert output.log.text() == readable(noise)


@pytest.mark.parametrize(
    "line", [b'{"card": "8H"}\r\n', b'  {"card": "8H"} \n', b'\xef\xbb\xbf{"card": "8H"}\n']
)
def test_an_answer_may_have_windows_habits(line):
    assert feed(Output(Limits()), line) == [{"card": "8H"}]


def test_the_last_ignored_line_belongs_to_the_current_request():
    output = Output(Limits())
    feed(output, b'first\n{"crad": "8H"}\n\n')
    assert output.last_ignored == '{"crad": "8H"}'
    output.begin_request()
    assert output.last_ignored == ""


def test_half_an_answer_is_not_completed_after_the_next_request():
    output = Output(Limits())
    feed(output, b'{"card": ')
    output.begin_request()
    assert feed(output, b'"8H"}\n') == []


@pytest.mark.parametrize("ending", [b"", b'"}\n'])
def test_an_answer_past_the_limit_is_a_violation(ending):
    with pytest.raises(Violation, match="answer line of over 1 KiB") as raised:
        feed(Output(Limits(line=1024)), b'{"card": "' + b"x" * 1024 + ending)
    assert raised.value.kind == "output"


def test_a_long_line_that_is_no_answer_is_only_logged():
    chunks = b"x" * 2000, b'{"card": "2C"}\n', b'{"card": "8H"}\n'
    assert feed(Output(Limits(line=1024)), *chunks) == [{"card": "8H"}]


def test_both_streams_count_towards_the_limit_on_output():
    output = Output(Limits(output=100))
    output.log_only(b"x" * 50)
    feed(output, b"y" * 50)
    with pytest.raises(Violation, match="printed over"):
        output.log_only(b"z")


def test_a_long_log_keeps_its_start_and_its_end():
    log = Log(8)
    for chunk in (b"ab", b"cdefg", b"hijklm"):
        log.add(chunk)
    assert log.text() == "abcd\n[... 5 bytes cut ...]\njklm"


def test_any_bytes_become_text_that_a_terminal_can_show():
    assert readable("č\0\x1b[2J\r\n\t".encode() + b"\xff") == "č\\x00\\x1b[2J\n\t\\xff"
