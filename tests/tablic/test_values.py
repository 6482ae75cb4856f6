"""The values that an answer may carry."""

import json
from pathlib import Path

import pytest

from tablic import BASIC, DECK, Move, Round, card, cards
from tablic.house import house_program
from tablic.referee import Bot, Match, Terms
from tablic.referee.values import MAX_KEPT, ValueLog, read_values
from tests.bots import program, scripted

STATE = Round(BASIC, DECK)  # aces on the table; 2C 2D 2H 2S 3C 3D in the hand
PLAYED = Move(card("2C"))
EXPLAINING = """\
from tablic import run
def play(view):
    for place, move in enumerate(view.options):
        view.explain(move, 100.5 - place)
    view.explain(None, "nonsense")
    return view.options[0]
run(play)
"""


def test_the_best_are_kept_with_each_cards_best_and_the_move_played():
    moves = STATE.options().moves
    given = [{"card": move.card, "take": list(move.take)[::-1], "value": -n} for n, move in enumerate(moves)]
    kept, problem = read_values(given, STATE, moves[-1])
    assert problem == ""
    assert [Move(each["card"], cards(each["take"])) for each in kept[:MAX_KEPT]] == moves[:MAX_KEPT]
    assert {each["card"] for each in kept} == set(STATE.hands[0])
    assert kept[-1] == {"card": "3D", "take": [], "value": 1 - len(moves)}
    assert len(kept) < len(moves)


@pytest.mark.parametrize(
    "wrong",
    [
        *(
            None,
            7,
            "text",
            [],
            {},
            {"card": "2D"},
            {"card": [], "value": 1},
            {"card": "2D", "take": 1, "value": 1},
        ),
        *({"card": "2D", "value": value} for value in (None, "1", True, float("nan"), float("inf"), 10**400)),
        *({"card": "KS", "value": 1}, {"card": "2D", "take": ["AC"], "value": 1}),
    ],
    ids=range(16),
)
def test_a_malformed_value_is_logged_and_the_others_stand(wrong):
    kept, problem = read_values([wrong, {"card": "2c", "value": 2}], STATE, PLAYED)
    assert kept == [{"card": "2C", "take": [], "value": 2}]
    assert problem.startswith("[values ignored: ")
    assert len(problem) < 300


def test_a_game_keeps_its_first_and_last_values_within_the_size():
    log = ValueLog(2000)
    for request in range(1, 501):
        log.add({"request": request, "values": [{"card": "2C", "take": [], "value": 1.0}]})
    requests = [each["request"] for each in log.kept()]
    assert (requests[:2], requests[-2:]) == ([1, 2], [499, 500])
    assert 1800 < sum(len(json.dumps(each)) for each in log.kept()) <= 2000


def test_values_that_are_no_list_are_no_fault():
    bot = Bot("odd", program(scripted("answer['values'] = {'\\ud800': 1}")))
    match = Match([bot, Bot("greedy", house_program("greedy"))], Terms(target=1), "x", 1, sandboxed=False)
    report = next(match.play())
    assert (report.fault, report.values) == (None, [[], []])
    assert "[values ignored: they are not a list" in report.logs[0]


def test_values_lie_beside_the_record_and_show_tells_them(tablic):
    Path("mine.py").write_text(EXPLAINING)
    played = tablic("match", "mine.py", "greedy", "--to=1", "--deals=1", "--record=m.json", "--logs").output
    assert "seat 0, mine: values\nDecision 1: " in played
    assert "nonsense" in played
    assert '"value":' not in Path("m.json").read_text()
    lines = tablic("show", "m.json", "--game=2").output.splitlines()
    told = [(lines[at - 1], line) for at, line in enumerate(lines) if "values: " in line]
    assert len(told) >= 24
    assert all("mine [1]" in move or "values: " in move for move, _ in told)
    assert all(": 100.5" in values for _, values in told)

    Path("m.values.jsonl").write_text('{"game": 0}')
    assert "m.values.jsonl can't be read" in tablic("show", "m.json").output
    tablic("match", "greedy", "greedy", "--to=1", "--deals=1", "--record=m.json")
    assert sorted(path.name for path in Path().iterdir()) == ["m.json", "mine.py"]
