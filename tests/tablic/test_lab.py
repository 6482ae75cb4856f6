import random
import sys

import pytest

from tablic import BASIC, CLASSIC, Game, IllegalMove, Move, card, cards, lab
from tablic.records.read import read_record
from tablic.records.replay import Replay

RANDOM_PLAY = "import random\ndef play(view):\n    return random.choice(view.options)\n"


def first(view):
    return view.options[0]


def moves_of(record):
    return [game["rounds"] for game in record["games"]]


def test_a_function_plays_as_it_would_as_a_program_and_leaves_random_alone(tmp_path):
    (tmp_path / "mine.py").write_text(f"{RANDOM_PLAY}import tablic\ntablic.run(play)")
    names = {}
    exec(RANDOM_PLAY, names)
    before = random.getstate()
    results = [lab.match(bot, first, to=1, deals=1, seed=3) for bot in (names["play"], tmp_path / "mine.py")]
    assert moves_of(results[0].record) == moves_of(results[1].record)
    assert results[0].wins == results[1].wins
    assert random.getstate() == before


def test_exceptions_breakpoints_and_illegal_moves_come_through(monkeypatch):
    monkeypatch.setattr(sys, "breakpointhook", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        lab.match(lambda view: breakpoint(), first)
    with pytest.raises(IllegalMove, match="not in"):
        lab.match(lambda view: Move(view.unseen[0]), first)
    with pytest.raises(TypeError, match="must return a Move"):
        lab.match(lambda view: None, first)
    with pytest.raises(ValueError, match="neither a house bot"):
        lab.match(first, "gredy")


def test_each_row_leads_back_to_the_view_that_the_bot_had(tmp_path):
    seen = []

    def play(view):
        view.explain(view.options[-1], len(seen))
        seen.append(view)
        return view.options[-1]

    result = lab.match(play, (first, lambda view: True), rules=BASIC, to=1, deals=1, seed="rows")
    own = [row for row in result.decisions if row["bot"] == "play" and row["kind"] != "challenge"]
    assert [row["value"] for row in own] == list(range(len(seen)))
    assert {row["kind"] for row in result.decisions} == {"play", "replay", "challenge"}
    result.save(tmp_path / "match.json")
    Replay(read_record(tmp_path / "match.json")).verify()
    for row, view in list(zip(own, seen, strict=True))[::5]:
        if row["kind"] == "play":
            again = lab.view_at(result.record, row["game"], row["round"], row["move"])
            names = ("seat", "hand", "table", "turns", "captured", "scores", "options", "move_ms", "bank_ms")
            assert [getattr(again, name) for name in names] == [getattr(view, name) for name in names]
    with pytest.raises(IndexError, match="Its rounds have 48"):
        lab.view_at(tmp_path / "match.json", 0, 0, 48)


def test_three_bots_have_a_result_that_shows_names_as_text():
    def odd(view):
        return view.options[0]

    odd.__name__ = "<b>odd"
    result = lab.match(odd, first, first, rules=CLASSIC, to=1, deals=1, seed="three")
    assert result.bots == ["<b>odd", "first #2", "first #3"]
    assert sum(result.wins) == sum(game["winner"] is not None for game in result.record["games"])
    assert "<b>odd" not in result._repr_html_()
    assert "6 games, classic rules" in repr(result)


def test_positions_read_well_and_draw_their_cards():
    game = Game(BASIC, "first")
    view = game.view()
    assert f"hand {' '.join(view.hand)}; table {' '.join(view.table)}; stock 36" in repr(view)
    assert repr(game) == "<Game to 21 by the basic rules: scores [0, 0]; round 1, seat 0 decides>"
    move = Move(card("9D"), cards("4C 5H"))
    assert [each._repr_html_().count("<svg") for each in (move, view, game, game.round)] == [3, 10, 16, 16]
