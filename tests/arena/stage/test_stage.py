import re

import pytest
from django.test import Client

from arena.matches.models import Participant
from arena.stage import game
from arena.stage.game import deciding_index
from tests.arena.helpers.browsing import on_one_line
from tests.arena.helpers.results import claimed, finish
from tests.arena.helpers.steps import advance_tournaments, step_unattended_stages
from tests.arena.tournaments.cups import Cup

FORMATS = [
    {"format": "round_robin"},
    {"format": "swiss", "playoff": 2},
    {"format": "single_elimination", "third_place": True},
    {"format": "double_elimination"},
]


def scene(cup, browser=None, query=""):
    return (browser or Client()).get(f"/tournaments/{cup.id}/stage/scene/{query}").json()


def click(cup, act="next", step=None):
    browser = cup.organiser.browser
    step = scene(cup, browser)["step"] if step is None else step
    browser.post(f"/tournaments/{cup.id}/stage/act/", {"act": act, "step": step})
    return scene(cup, browser)


def public_matches(cup):
    return {each["id"] for each in Client().get(f"/api/v1/matches/?tournament={cup.id}").json()["results"]}


@pytest.mark.slow
@pytest.mark.parametrize("settings", FORMATS, ids=lambda settings: settings["format"])
def test_every_format_is_revealed_match_by_match_up_to_the_podium(teacher, bots, no_games, settings):
    cup = Cup(teacher, bots(3 if settings["format"] != "single_elimination" else 5), hidden=True, **settings)
    cup.play_on()
    for shown in range(cup.matches.count()):
        pairing = click(cup)
        assert (pairing["scene"], "victor" in pairing["html"], len(public_matches(cup))) == (
            "pairing",
            False,
            shown,
        )
        assert not cup.row.entries.filter(rank__isnull=False).exists()
        result = click(cup)
        assert (result["scene"], "victor" in result["html"], len(public_matches(cup))) == (
            "result",
            True,
            shown + 1,
        )
        assert click(cup)["html"] == scene(cup)["html"]
    podium = click(cup)
    assert (podium["scene"], re.search("<bdi>(.*?)<", podium["html"])[1]) == ("podium", "bot 1")
    assert (cup.row.hidden, click(cup)["step"]) == (False, podium["step"])


def test_a_click_counts_once_and_going_back_hides_nothing(teacher, bots, no_games):
    cup = Cup(teacher, bots(4), hidden=True)
    cup.play_on()
    assert [click(cup, step=0)["scene"] for _twice in range(2)] == ["pairing"] * 2
    assert [click(cup, act)["scene"] for act in ("next", "back", "back", "back")] == [
        "result",
        "pairing",
        "board",
        "result",
    ]
    assert len(public_matches(cup)) == 1
    assert (click(cup, "round")["scene"], cup.row.revealed_rounds, len(public_matches(cup))) == (
        "board",
        1,
        2,
    )
    poll = {"Live-Stamp": scene(cup)["stamp"]}
    assert Client().get(f"/tournaments/{cup.id}/stage/scene/", headers=poll).status_code == 204


def test_the_stage_waits_for_a_match_that_is_being_played(teacher, bots, no_games):
    cup = Cup(teacher, bots(2), hidden=True)
    assert "still being played" in click(cup)["html"]
    cup.play_on()
    assert "still being played" not in scene(cup)["html"]
    assert click(cup)["scene"] == "pairing"


def test_a_public_tournament_can_be_presented_without_spoilers_and_again(teacher, bots, no_games):
    cup = Cup(teacher, bots(2), format="single_elimination")
    cup.play_on()
    assert scene(cup)["scene"] == "podium"
    assert "victor" not in scene(cup, teacher.browser)["html"]
    assert [click(cup)["scene"] for _ in range(4)] == ["pairing", "result", "board", "podium"]
    assert "victor" not in click(cup, "restart")["html"] + scene(cup)["html"]


def test_a_large_bracket_shows_the_branch_that_is_being_presented(teacher, bots, no_games):
    cup = Cup(teacher, bots(33), format="single_elimination", hidden=True)
    cup.play_on(1)
    board = [click(cup) for _ in range(3)][-1]["html"]
    assert (board.count("<li>"), board.count("duel moved"), board.count("<bdi>bot 32<")) == (
        8 + 4 + 2 + 1,
        1,
        2,
    )


def test_the_audience_gets_only_the_frames_that_the_projector_has_shown(teacher, house, worker, wait):
    cup = Cup(teacher, [house["greedy"], house["random"]], hidden=True, deals=1)
    cup.play_for_real(worker)
    click(cup)
    whole = click(cup)["game"]
    assert whole["frames"][-1]["kind"] == "end"
    wait(seconds=10)
    seen = scene(cup)["game"]
    assert seen["frames"] == [each for each in whole["frames"] if each["at"] <= seen["elapsed"]]
    assert 5 < len(seen["frames"]) < len(whole["frames"])
    assert ("ms" in seen, public_matches(cup)) == (False, set())
    assert "game" not in click(cup)


def test_a_match_whose_record_is_lost_goes_straight_to_its_result(teacher, bots):
    cup = Cup(teacher, bots(2), hidden=True)
    cup.play_on()
    cup.matches.update(record_path="matches/lost.gz")
    assert game.deciding_game(cup.matches.get()) is None
    assert [click(cup)["scene"] for _ in range(2)] == ["pairing", "result"]


@pytest.mark.parametrize(
    ("winners", "index"),
    [([0, 0, 0, 1], 2), ([0, 1, 1, 0], 3), ([1, 0, 0, 0], 3), ([0, 0, None, 1], 2), ([2, 2, 0, 2, 2, 1], 4)],
)
def test_the_deciding_game_is_the_one_after_which_the_leader_cannot_be_caught(winners, index):
    assert deciding_index(winners) == index


def test_one_match_is_revealed_through_the_api(teacher, ana, bots):
    cup = Cup(teacher, bots(4), format="single_elimination", hidden=True)
    assert "not over yet" in cup.post("reveal", match=cup.matches[0].pk).text
    cup.play_on()
    first, second, final = (each.pk for each in cup.matches)
    assert "would give round 1 away" in cup.post("reveal", match=final).text
    for _twice in range(2):
        cup.act("reveal", match=second)
    assert (public_matches(cup), cup.row.revealed_rounds) == ({second}, 0)
    assert [each["match"] for each in cup.get("rounds/", ana)[0]["pairings"]] == [None, second]
    assert cup.page("bracket/", ana).count("seat won") == 1
    cup.act("reveal", match=first)
    assert (cup.row.revealed_rounds, cup.row.hidden) == (1, True)
    for _twice in range(2):
        cup.act("reveal", match=final)
    assert (cup.row.hidden, cup.row.entries.get(rank=1).name) == (False, "bot 1")


def test_the_round_key_on_a_rounds_last_result_shows_nothing_of_the_next_round(teacher, bots, no_games):
    cup = Cup(teacher, bots(4), format="single_elimination", hidden=True)
    cup.play_on()
    assert [click(cup)["scene"] for _ in range(5)][-1] == "result"
    for acts in (["round", "round"], ["back", "round"], ["back", "back", "round"]):
        for act in acts:
            click(cup, act)
        assert (cup.row.hidden, len(public_matches(cup))) == (True, 2)


@pytest.mark.parametrize(
    ("games", "winner", "index"),
    [
        ([(0, 30), (1, 5)], 0, 0),
        ([(0, 3), (1, 5), (0, 9), (1, 20)], 0, 2),
        ([(0, 3), (0, 3), (None, 0), (1, 3)], 0, 1),
        ([(0, 3), (1, 3)], None, 1),
        ([(None, 0), (None, 0)], 1, 1),
    ],
)
def test_the_game_shown_is_one_that_the_winner_won(games, winner, index):
    played = [
        {"seats": [0, 1], "winner": side, "scores": [50 + lead * (side == each) for each in (0, 1)]}
        for side, lead in games
    ]
    assert game.index_to_show(iter(played), winner) == index, "a record gives its games one at a time"


def test_a_match_that_was_level_on_games_says_why_it_has_a_winner(teacher, bots, no_games):
    cup = Cup(teacher, bots(2), format="single_elimination", hidden=True)
    finish(claimed(cup.queued[0]), 1, games=2)
    Participant.objects.filter(position=0).update(points=18)
    advance_tournaments()
    assert "Level" not in click(cup)["html"]
    assert "Level on games. bot 1 wins on the sum of the scores (18–14)." in on_one_line(click(cup)["html"])


def test_a_paused_tournament_says_so_on_the_stage_and_the_front_page(teacher, bots, client):
    cup = Cup(teacher, bots(2), hidden=True)
    cup.act("pause")
    for text in (scene(cup)["html"], client.get("/").text):
        assert ("paused" in text.lower(), "being played" in text.lower()) == (True, False)


def test_the_stage_says_when_the_round_that_it_waits_for_starts(teacher, bots, no_games):
    cup = Cup(teacher, bots(4), format="single_elimination", hidden=True, round_gap=60)
    cup.play_on()
    assert "Round 2 starts" in click(cup, "round")["html"]


def test_the_server_steps_an_unattended_stage_and_waits_for_matches(teacher, bots, no_games, wait):
    def scenes(count):
        for _ in range(count):
            wait(seconds=8)
            step_unattended_stages()
            step_unattended_stages()  # a second tick finds nothing due
            yield scene(cup)["scene"], len(public_matches(cup))

    cup = Cup(teacher, bots(3), format="single_elimination", hidden=True)
    cup.play_on(1)
    assert click(cup, "unattended")["unattended"]
    assert list(scenes(4)) == [("pairing", 0), ("result", 1), ("board", 1), ("board", 1)]
    click(cup, "attended", step=0)
    cup.play_on()
    assert list(scenes(1)) == [("board", 1)]
    click(cup, "unattended")
    assert list(scenes(4)) == [("pairing", 1), ("result", 2), ("board", 2), ("podium", 2)]
    assert "unattended" not in scene(cup, teacher.browser)


def test_a_blocked_match_of_a_hidden_round_is_named_only_to_an_organiser_who_peeks(teacher, bots):
    cup = Cup(teacher, bots(4), format="single_elimination", hidden=True)
    cup.play_on(2)
    cup.matches.filter(status="queued").update(status="failed")
    assert ["Award it to" in cup.page(query) for query in ("", "?peek=1")] == [False, True]
    assert "blocked match in a round that is still hidden" in cup.page()
