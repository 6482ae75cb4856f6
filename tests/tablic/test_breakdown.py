import json
from pathlib import Path

import pytest

from tablic import BASIC, CLASSIC, Seating
from tablic.breakdown import SOURCES, STAGES, accounts_of_game
from tablic.records.replay import Replay
from tests.tablic.test_review import recorded


@pytest.mark.parametrize("rules", [BASIC, CLASSIC.changed(sweep=3, last_card_sweep=False)])
@pytest.mark.parametrize("seating", [Seating(2), Seating(3), Seating(4, True)], ids=repr)
def test_sources_and_stages_each_add_up_to_the_recorded_score(rules, seating):
    record = recorded(rules, seating)
    accounts, scores = accounts_of_game(Replay(record), 0, 0), record["games"][0]["scores"]
    assert list(accounts) == list(range(1, seating.sides))
    for other, account in accounts.items():
        for counts, score in ((account.own, scores[0]), (account.theirs, scores[other])):
            assert sum(counts[name] for name in SOURCES) == sum(counts[name] for name in STAGES) == score
            assert counts["most_cards"] in (0, rules.most_cards)
        assert account.own["wins"] == (scores[0] > scores[other])


def test_each_figure_matches_a_count_made_from_the_records_moves():
    rules = BASIC.changed(points=dict.fromkeys(BASIC.points, 1), sweep=100)
    record = recorded(rules)
    [played] = record["games"][0]["rounds"]
    account = accounts_of_game(Replay(record), 0, 0)[1]

    def won(take):
        return len(take) + bool(take)

    challenged = [move for move in played["moves"] if move["challenged"]]
    forced = sum(won(move["take"]) - won(move["challenged"]["take"]) for move in challenged)
    assert (account.own["challenged"], account.own["challenges"]) == (len(challenged), forced)
    assert forced > 0 == account.theirs["challenges"]
    assert account.theirs["sweeps"] == played["points"][1] // 100 * 100 > 0
    for start, stage in zip(range(0, 48, 12), STAGES, strict=False):
        moves = played["moves"][start + 1 : start + 12 : 2]
        assert account.theirs[stage] % 100 == sum(won(move["take"]) for move in moves)


def test_a_round_that_a_fault_cut_short_counts_only_as_a_fault():
    account = accounts_of_game(Replay(recorded(stop=30)), 0, 1)[0]
    assert (account.games, account.rounds, account.total.lead) == (1, 0, 0)
    assert (account.own["wins"], account.theirs["faults"]) == (1, 1)


@pytest.fixture
def folder(tablic):
    Path("games/older").mkdir(parents=True)
    Path("games/one.json").write_text(json.dumps(recorded()), encoding="utf-16")
    Path("games/older/two.JSON").write_text(json.dumps(recorded() | {"bots": ["careless", "greedy"]}))
    Path("games/notes.json").write_text("[]")
    Path("games/.tablic.json").write_text("{}")


def test_review_sums_up_a_folder_for_the_bot_that_is_in_most_records(tablic, folder):
    result = tablic("review", "games", "--json", "--effort=0.02", "--worst=1", "--top=2")
    assert [line.partition(":")[0] for line in result.stderr.splitlines()] == ["Left out games/notes.json"]
    found = json.loads(result.stdout)
    assert (found["bot"], found["games"], set(found["opponents"])) == ("careless", 2, {"b", "greedy"})
    assert found["opponents"]["b"]["theirs"]["points"] == recorded()["games"][0]["scores"][1]
    assert [mistake["seat"] for mistake in found["mistakes"]] == [0, 0]
    text = tablic("review", "games", "--effort=0.02", "--worst=1").stdout
    assert all(
        part in text for part in ("sweeps, made and given", "moves 37-48", ", game 1\n  Round 1, move")
    )


def test_review_says_what_is_wrong_with_a_folder(tablic, folder):
    assert "--bot: b, careless, greedy." in tablic("review", "games", "--bot=nobody").stderr
    assert "use --worst" in tablic("review", "games", "--game=1").stderr
    wrong = recorded()
    wrong["games"][0]["scores"][0] += 1
    Path("games/older/two.JSON").write_text(json.dumps(wrong))
    assert "in 1 games" in tablic("review", "games", "--bot=careless", "--worst=0").stdout
    Path("empty").mkdir()
    assert "holds no record" in tablic("review", "empty").stderr
