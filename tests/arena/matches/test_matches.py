import hashlib

import pytest

from arena.ladder.models import Rating
from arena.matches import queueing
from arena.matches.models import HeadToHead, Match
from tablic.records.read import checked_record
from tablic.records.replay import Replay
from tests.arena.helpers.results import made_up_version
from tests.bots import CHECK_SEEDS, FIRST_OPTION, scripted

# The check plays one deal, whose bot seeds this leaves alone.
FAULTS_AFTER_ITS_CHECK = scripted(
    "print('my secret plan')\nif request['seed'] not in CHECK: sys.exit(1)",
    on="start",
    before=f"CHECK = {CHECK_SEEDS}",
)


def test_a_friendly_match_hides_its_seed_until_it_has_finished(ana, house, worker, client):
    queued = ana.match(house["random"], house["greedy"])
    path = f"/api/v1/matches/{queued.json()['id']}/"
    match = Match.objects.get()
    assert queued.status_code == 201
    assert (
        queued.json().items()
        >= {"status": "queued", "seed": None, "round": None, "wins": [0, 0], "rated": False}.items()
    )
    assert queued.json()["bots"] == [house["random"].pk, house["greedy"].pk]
    assert client.get(f"{path}record/").status_code == 404
    assert (
        match.seed
        not in ana.browser.get(match.get_absolute_url()).text + ana.api.get("/api/v1/matches/").text
    )

    worker.play_all()
    finished, record = client.get(path).json(), checked_record(client.get(f"{path}record/").json())
    Replay(record).verify()
    assert len(finished["seed"]) == 64
    assert hashlib.sha256(record["seed"].encode()).hexdigest() == queued.json()["seed_hash"]
    winners = [game["seats"][game["winner"]] for game in record["games"]]
    assert finished["wins"] == [winners.count(0), winners.count(1)]
    assert not HeadToHead.objects.exists()
    assert not Rating.objects.exists()


def test_a_match_is_played_by_the_versions_it_was_queued_with(ana, house, worker):
    match_id = ana.match(worker.ready(ana, scripted("print('first')")), house["greedy"]).json()["id"]
    worker.ready(ana, scripted("print('second')"))
    worker.play_all()
    assert set(ana.api.get(f"/api/v1/matches/{match_id}/logs/").json()["results"][0]["log"].split()) & {
        "first",
        "second",
    } == {"first"}


def test_logs_and_fault_details_are_for_the_owner_and_organisers(ana, boris, teacher, client, worker):
    mine, theirs = worker.ready(ana, FAULTS_AFTER_ITS_CHECK), worker.ready(boris, FIRST_OPTION)
    match = boris.match(theirs, mine).json()["id"]
    worker.play_all()
    pages = [
        f"/matches/{match}/",
        f"/matches/{match}/logs/1/",
        f"/api/v1/matches/{match}/record/",
        f"/api/v1/matches/{match}/logs/",
    ]
    for browser, trusted in (
        (ana.browser, True),
        (teacher.browser, True),
        (boris.browser, False),
        (client, False),
    ):
        assert ["my secret" in browser.get(page).text for page in pages] == [trusted] * 4
    assert (
        client.get(f"/api/v1/matches/{match}/").json().items() >= {"wins": [8, 0], "faults": [0, 8]}.items()
    )
    Replay(checked_record(client.get(pages[2]).json())).verify()


def test_a_match_needs_the_right_number_of_ready_bots_of_one_league(ana, house, league):
    ana.upload()
    greedy, elsewhere = house["greedy"], type(league).objects.get(slug="classic").bots.first()
    for bots, words in (
        ([greedy], "at least 2"),
        ([greedy] * 3, "between 2 bots"),
        ([greedy, elsewhere], "one league"),
        ([greedy, ana.user.bots.get()], "passed its check"),
    ):
        response = ana.match(*bots)
        assert response.status_code == 400
        assert words in response.json()["detail"]


@pytest.mark.parametrize(
    "body",
    [
        "",
        "[]",
        "null",
        "{",
        '{"bots": 1}',
        '{"bots": [1, "x"]}',
        '{"bots": [1, null]}',
        '{"bots": [1, 99999]}',
        '{"bots": [1, 1e99]}',
        '{"bots": [1, 99999999999999999999]}',
        "[" * 50_000,
        " " * 300_000,
    ],
    ids=lambda body: body[:25],
)
def test_a_wrong_body_gets_400(ana, body):
    response = ana.api.post("/api/v1/matches/", body, "application/json")
    assert response.status_code == 400
    assert response.json()["detail"]


def test_waiting_friendly_matches_are_limited(ana, house, monkeypatch):
    monkeypatch.setattr(queueing, "MAX_WAITING_FRIENDLIES", 1)
    assert [ana.match(house["greedy"], house["greedy"]).status_code for _ in range(2)] == [201, 429]


def test_matches_are_filtered_and_paged(ana, house, client):
    ids = [ana.match(house["greedy"], house[name]).json()["id"] for name in ("greedy", "random", "greedy")]

    def found(query):
        return [match["id"] for match in client.get(f"/api/v1/matches/?{query}").json()["results"]]

    assert found(f"bot={house['greedy'].pk}") == ids[::-1]
    assert found(f"bot={house['random'].pk}&tournament=") == ids[1:2]
    assert found("league=classic") == found("tournament=1") == found("status=finished") == []
    assert (
        client.get(client.get("/api/v1/matches/?page_size=2").json()["next"]).json()["results"][0]["id"]
        == ids[0]
    )
    assert client.get("/api/v1/matches/?bot=x").status_code == 400


def test_a_page_holds_at_most_200_rows_in_a_few_queries(ana, league, client, django_assert_max_num_queries):
    for number in range(205):
        made_up_version(league, ana.user, f"bot {number}")
    with django_assert_max_num_queries(7):
        assert len(client.get("/api/v1/bots/?page_size=999").json()["results"]) == 200


def test_friendly_matches_have_the_leagues_quota(ana, house, league, worker):
    type(league).objects.update(friendlies_an_hour=1)
    assert [ana.match(house["greedy"], house["random"]).status_code for _ in range(2)] == [201, 429]
