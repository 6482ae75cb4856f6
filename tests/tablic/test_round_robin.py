import json
from itertools import combinations
from pathlib import Path

import pytest

from tablic.ratings import fit_records

QUICK = ("--to=1", "--deals=1", "--seed=1", "--records=records")


def records():
    return [json.loads(path.read_text()) for path in Path("records").iterdir()]


@pytest.mark.slow
def test_everyone_meets_everyone_and_the_crosstable_follows_from_the_records(tablic):
    for author in ("ana", "boris"):
        tablic("new", author)
    Path("boris/bot.py").write_text("raise KeyError('oops')")
    bots = ["boris/bot.py", "random", "greedy", "ana/bot.py"]
    output = tablic("tournament", *bots, *QUICK, "--jobs=2").output
    assert {frozenset(record["bots"]) for record in records()} == set(map(frozenset, combinations(bots, 2)))
    assert all(tablic("verify", str(path)).exit_code == 0 for path in Path("records").iterdir())
    assert output.count("First fault of boris/bot.py") == 1

    rows = {cells[1]: cells for cells in map(str.split, output.splitlines()[-6:-2])}
    for record in records():
        first, second = record["bots"]
        wins = [sum(game["seats"][game["winner"]] == bot for game in record["games"]) for bot in (0, 1)]
        assert rows[first][1 + int(rows[second][0])] == f"{wins[0]}-{wins[1]}"
    for name, rating in fit_records(records(), anchor="greedy").items():
        assert int(rows[name][7]) == pytest.approx(rating.elo, abs=1)
    assert [rows["boris/bot.py"][column] for column in (0, 6, -1)] == ["4", "0", "6"]


@pytest.mark.slow
def test_a_table_of_three_plays_all_its_legs(tablic):
    output = tablic("tournament", "random", "greedy", "random", "--players=3", *QUICK, "--jobs=1").output
    assert [len(record["games"]) for record in records()] == [6]
    assert output.splitlines()[2].split()[:2] == ["1", "greedy"]


def test_too_few_bots_are_refused(tablic):
    assert "Name from 3 to 512 bots, not 2" in tablic("tournament", "random", "greedy", "--players=3").output
