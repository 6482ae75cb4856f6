import json
import subprocess

import pytest

from benchmarks import against_earlier, strength
from tablic.referee import Terms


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


@pytest.mark.slow
def test_the_earlier_expert_still_plays_and_a_run_against_it_resumes(tmp_path, monkeypatch, capsys):
    if subprocess.run(["git", "cat-file", "-e", against_earlier.RELEASE], check=False).returncode:
        pytest.skip("this checkout lacks the history of releases")
    path, played, play = tmp_path / "results.jsonl", [], against_earlier.play
    monkeypatch.setattr(against_earlier, "ROWS", {"short": against_earlier.Row(Terms(target=1), 4, 0.58)})
    monkeypatch.setattr(against_earlier, "play", lambda *deal: played.append(deal) or play(*deal))
    for games in (2, 4):
        monkeypatch.setattr("sys.argv", ["against_earlier.py", f"--results={path}", f"--games={games}"])
        with pytest.raises(SystemExit):
            against_earlier.main()
    assert played == [("short", 0), ("short", 1)]
    row = capsys.readouterr().out.splitlines()[-1].split(" | ")
    assert (row[1], row[4]) == ("4 of 4", "0 / 0")
