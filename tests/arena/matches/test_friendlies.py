"""A friendly match's length and cards."""

import pytest

from arena.leagues.models import League
from arena.matches.models import Match


@pytest.fixture
def ask(ana, house):
    bots = [house["greedy"].pk, house["random"].pk]
    return lambda **fields: ana.send("post", "matches/", bots=bots, **fields)


def decks(person, match):
    games = person.api.get(f"/api/v1/matches/{match}/record/").json()["games"]
    return [game["rounds"][0]["deck"] for game in games]


def test_the_seed_of_a_finished_match_gives_its_cards_and_marks_them_as_known(ana, ask, worker):
    first = ask(deals=1).json()
    assert (first["games"], first["known_cards"]) == (2, False)
    seed = Match.objects.get().seed
    assert "No finished match" in ask(seed=seed).json()["seed"][0]
    worker.play_all()
    assert "known cards" not in ana.browser.get(f"/matches/{first['id']}/").text

    again = ask(seed=f" {seed.upper()}\n").json()
    assert (again["deals"], again["known_cards"], again["rated"]) == (1, True, False)
    worker.play_all()
    assert decks(ana, again["id"]) == decks(ana, first["id"])
    page = ana.browser.post(f"/matches/{first['id']}/again/").url
    assert Match.objects.first().seed == seed
    assert "known cards" in ana.browser.get(page).text
    assert "known cards" in ana.browser.get("/leagues/basic/matches/").text


@pytest.mark.parametrize("secret", [{"hidden": True}, {"kind": "milestone"}])
def test_a_seed_that_not_everyone_may_know_is_refused_even_to_an_organiser(teacher, secret):
    bots = list(teacher.new_league().bots.all()[:2])
    teacher.match(*bots)
    Match.objects.update(status="finished", **secret)
    sent = teacher.send("post", "matches/", bots=[bot.pk for bot in bots], seed=Match.objects.get().seed)
    assert sent.status_code == 400


def test_a_long_match_is_limited_and_counts_as_several(ask):
    assert "at most 50 deals" in ask(deals=51).json()["detail"]
    assert [ask(deals=deals).status_code for deals in (0, "many", 10**30)] == [400] * 3
    League.objects.update(friendlies_an_hour=4)
    assert [ask(deals=deals).status_code for deals in (9, 5, 4, 1)] == [201, 429, 201, 429]


def test_the_form_on_a_bots_page_takes_a_length_and_says_what_is_wrong(ana, house):
    def send(**fields):
        path = f"/bots/{house['careful'].pk}/friendly/"
        return ana.browser.post(path, {"opponent1": house["greedy"].pk, **fields}, follow=True).text

    assert "Deals: " in send(deals=51)
    assert "No finished match" in send(seed="made up")
    send(deals=20)
    assert Match.objects.get().games == 40
