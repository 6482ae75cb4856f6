import json

import pytest

from benchmarks import strength


def test_the_benchmark_goes_on_where_it_stopped(tmp_path, monkeypatch, capsys):
    path, played, play = tmp_path / "results.jsonl", [], strength.play
    monkeypatch.setattr(strength, "TARGETS", {"greedy": 0.9})
    monkeypatch.setattr(strength, "DEALS", {1: 1})
    monkeypatch.setattr(strength, "ismcts_problem", lambda sandboxed: None)
    monkeypatch.setattr(strength, "play", lambda deal: played.append(deal) or play(deal))
    monkeypatch.setattr("sys.argv", ["strength.py", f"--results={path}"])
    first, second = strength.plan()
    game = {"won": False, "faults": [True, False], "cpu_ms": [1, 1], "decisions": [1, 1]}
    kept = {"expert": strength.EXPERT.digest(), "deal": first, "games": [game, game]}
    of_another_version = kept | {"expert": "old", "deal": second}
    path.write_text(f'{json.dumps(kept)}\n{json.dumps(of_another_version)}\n{{"expert": "cut sh')

    with pytest.raises(SystemExit) as ended:
        strength.main()
    assert played == [second]
    assert strength.read(path).keys() == {first, second}
    row = capsys.readouterr().out.splitlines()[-1].split(" | ")
    assert (row[2], row[6], row[8], ended.value.code) == ("4", "2 / 0", "MISSED |", 1)
