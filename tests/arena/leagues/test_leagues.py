import pytest

from arena.leagues.models import League
from tablic import CLASSIC
from tests.arena.helpers.browsing import press
from tests.arena.helpers.results import finish, made_up_version, rated_match, tick
from tests.bots import FIRST_OPTION


def filled_in(page):
    """What a browser would send for a page's forms, left as they are."""
    fields = [field for name in ("form", "rules") if name in page.context for field in page.context[name]]
    return {field.html_name: field.value() for field in fields if field.value() not in (None, False)}


def create_in_the_browser(person, **changes):
    path = "/leagues/new/?base=classic"
    return person.browser.post(
        path, filled_in(person.browser.get(path)) | {"name": "Одељење 3", "seating": "2"} | changes
    )


def test_a_league_left_as_offered_has_the_classic_rules_and_gets_house_bots(teacher):
    assert create_in_the_browser(teacher).url == "/leagues/3/manage/"
    tick()
    league = League.objects.last()
    assert (league.name, league.rules, league.is_public) == ("Одељење 3", CLASSIC, True)
    assert league.bots.competing().count() == 4


def test_every_option_can_be_set_in_the_browser(teacher):
    rules = {
        "A": "1 or 14",
        "K": "0",
        "points": "5: 10♦\r\n\r\n1: ac, AD",
        "faces": "rank",
        "sweep": 4,
        "challenges": "on",
        "last_card_sweep": "",
    }
    create_in_the_browser(
        teacher,
        seating="pairs",
        target=101,
        clock="quick",
        is_public="",
        languages=["c", "java"],
        most_bots=2,
        **{f"rules-{name}": value for name, value in rules.items()},
    )
    league = League.objects.last()
    values = CLASSIC.to_json()["values"] | {"A": [1, 14], "K": [0]}
    assert league.rules == CLASSIC.changed(
        name="custom",
        values=values,
        points={"TD": 5, "AC": 1, "AD": 1},
        faces="rank",
        sweep=4,
        challenges=True,
        last_card_sweep=False,
    )
    assert (league.players, league.teams, league.target, league.move_ms, league.bank_ms) == (
        4,
        True,
        101,
        10,
        500,
    )
    assert (league.is_public, league.languages, league.most_bots) == (False, ["c", "java"], 2)


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        ("rules-K", "21", "Give a whole number from 0 to 20."),
        ("rules-2", "two", "Give a whole number from 0 to 20."),
        ("rules-A", "1, 2, 3", "An ace has one value or two."),
        ("rules-K", "1, 2", "Only an ace may have two values."),
        ("rules-points", "101: TD", "A card scores 100 at most."),
        ("rules-points", "TD", "a colon"),
        ("rules-points", "1: XX", "is not a card"),
        ("rules-points", "0: TD", "at least one card"),
        ("slug", "Basic", "address is taken"),
        ("slug", "new", "address is taken"),
        ("name", "\u202e", "visible"),
    ],
)
def test_a_wrong_league_names_the_cause_and_keeps_what_was_typed(teacher, field, value, words):
    page = create_in_the_browser(teacher, description="kept", **{field: value})
    assert words in page.text
    assert 'value="kept"' in page.text
    assert League.objects.count() == 2


def test_a_typed_time_goes_before_the_clock(teacher):
    create_in_the_browser(teacher, clock="quick", move_ms=33)
    assert League.objects.values_list("move_ms", "bank_ms").last() == (33, 500)


def test_a_league_is_made_and_changed_through_the_api(teacher):
    league = teacher.new_league(rules={"base": "classic", "sweep": 3}, clock="quick", players=3)
    assert (league.rules.sweep, league.rules.points["KS"], league.move_ms, league.is_public) == (
        3,
        1,
        10,
        True,
    )
    whole = teacher.api.get(f"/api/v1/leagues/{league.slug}/").json()
    assert (
        teacher.send("patch", f"leagues/{league.slug}/", **whole | {"memory_mib": 256}).json()["memory_mib"]
        == 256
    )
    assert "can't change" in teacher.send("patch", f"leagues/{league.slug}/", target=51).json()["detail"]
    for wrong in (
        {"rules": {"sweep": -1}},
        {"rules": [1]},
        {"teams": True},
        {"move_ms": 0},
        {"languages": ["cobol"]},
    ):
        assert teacher.send("post", "leagues/", name="Wrong", **wrong).status_code == 400


def test_a_private_league_is_entered_by_its_link_until_that_is_renewed(teacher, ana, boris):
    league = teacher.new_league(is_public=False)
    assert ana.upload(league=league.slug).status_code == 400
    assert "organisers can read the source" in ana.browser.get(league.invitation_path).text
    assert ana.browser.post(league.invitation_path).url == league.get_absolute_url()
    assert ana.upload(league=league.slug).status_code == 201
    teacher.send("post", f"leagues/{league.slug}/invitation/")
    assert boris.browser.post(league.invitation_path).status_code == 404


def test_a_league_takes_only_its_languages(teacher, ana):
    league = teacher.new_league(languages=["c"])
    assert "takes only C" in ana.upload(league=league.slug).json()["detail"]


def test_a_frozen_league_keeps_its_bots_as_they_are(teacher, ana, worker):
    worker.ready(ana)
    bot = worker.ready(ana, FIRST_OPTION + "#")
    teacher.browser.post("/leagues/basic/switch/", {"uploads_frozen": "yes"})
    tries = [
        ana.upload(),
        ana.upload(name="new"),
        *(
            ana.send("patch", f"bots/{bot.pk}/", **change)
            for change in ({"active_version": 1}, {"retired": True})
        ),
    ]
    assert all("frozen" in each.json()["detail"] for each in tries)
    assert ana.api.get(f"/api/v1/bots/{bot.pk}/").json()["active_version"] == 2


def board(client):
    tick()
    return {row["name"]: row for row in client.get("/api/v1/leaderboard/").json()["results"]}


def test_a_retired_bot_leaves_the_board_and_a_disqualified_one_leaves_the_fit(
    teacher, ana, boris, league, house, client
):
    honest, cheat = made_up_version(league, ana.user, "honest"), made_up_version(league, boris.user, "cheat")
    finish(rated_match(honest, house["greedy"].active_version), 5)
    alone = board(client)["honest"]
    finish(rated_match(cheat, house["greedy"].active_version), 0)
    finish(rated_match(cheat, honest), 8)
    bent = board(client)["honest"]
    assert bent["elo"] < alone["elo"] - 50

    boris.send("patch", f"bots/{cheat.bot_id}/", retired=True)
    assert (board(client).keys(), board(client)["honest"]["elo"]) == ({"honest", "greedy"}, bent["elo"])
    teacher.send("patch", f"bots/{cheat.bot_id}/", disqualified=True)
    assert board(client)["honest"].items() >= {"elo": alone["elo"], "low": alone["low"], "games": 8}.items()
    assert "disqualified" in boris.upload(name="cheat").json()["detail"]
    assert boris.send("patch", f"bots/{cheat.bot_id}/", disqualified=False).status_code == 403
    assert teacher.send("patch", f"bots/{house['greedy'].pk}/", disqualified=True).status_code == 400
    teacher.send("patch", f"bots/{cheat.bot_id}/", disqualified=False)
    assert board(client)["honest"]["elo"] == bent["elo"]


def test_a_team_shares_a_bot_from_joining_until_leaving(ana, boris, worker):
    bot = worker.ready(ana, "import team_secret\n")
    assert boris.browser.post(f"/teams/{bot.team_invitation}/").url == bot.get_absolute_url()
    shared = boris.upload().json()
    assert (shared["id"], shared["owner"], shared["teammates"]) == (bot.pk, "ana", ["boris"])
    assert "team_secret" in shared["versions"][0]["error"]
    assert "mine" in boris.browser.get("/bots/").text

    assert ana.send("delete", f"bots/{bot.pk}/teammates/boris/").status_code == 204
    assert "team_secret" not in boris.api.get(f"/api/v1/bots/{bot.pk}/").text
    assert boris.send("post", "bots/join/", invitation=bot.team_invitation).status_code == 404
    assert boris.upload().json()["id"] != bot.pk


def test_a_team_link_is_no_way_into_a_private_league(teacher, ana, boris):
    league = teacher.new_league(is_public=False)
    ana.join(league)
    secret = ana.upload(league=league.slug).json()["team_invitation"]
    assert boris.send("post", "bots/join/", invitation=secret).status_code == 404


def test_members_are_promoted_and_removed_but_one_organiser_stays(teacher, ana, boris):
    league = teacher.new_league(is_public=False)
    for person in (ana, boris):
        person.join(league)
    bot = boris.upload(league=league.slug).json()["id"]
    route = {
        each.user.username: f"leagues/{league.slug}/members/{each.pk}/" for each in league.memberships.all()
    }
    assert "needs an organiser" in teacher.send("delete", route["teacher"]).json()["detail"]
    teacher.send("patch", route["ana"], is_organiser=True)
    assert ana.send("delete", route["boris"]).status_code == 204
    assert ana.api.get(f"/api/v1/bots/{bot}/").json()["retired"]
    assert boris.api.get(f"/api/v1/bots/{bot}/").status_code == 404
    assert ana.send("post", "leagues/", name="Mine").status_code == 403


def test_pasted_source_is_the_same_as_its_file(ana):
    bot = ana.upload().json()["id"]
    ana.browser.post(
        f"/bots/{bot}/upload/", {"text": FIRST_OPTION.replace("\n", "\r\n"), "language": "python"}
    )
    versions = ana.send("post", f"bots/{bot}/versions/", text="int main(void) {}", language="c").json()[
        "versions"
    ]
    assert [version["language"] for version in versions] == ["python", "c"]
    assert "No file was sent" in ana.browser.post(f"/bots/{bot}/upload/", {"text": " "}).text


def test_stale_settings_save_only_what_was_changed(teacher, league):
    stale = teacher.browser.get("/leagues/basic/settings/")
    teacher.send("patch", "leagues/basic/", uploads_frozen=True, languages=["python"], clock="quick")
    press(teacher.browser, stale, "Save", most_bots=3)
    league.refresh_from_db()
    assert (league.most_bots, league.uploads_frozen, league.languages, league.move_ms) == (
        3,
        True,
        ["python"],
        10,
    )


def test_a_new_invitation_link_asks_first(teacher, league):
    question = press(teacher.browser, teacher.browser.get("/leagues/basic/members/"), "Make a new link")
    assert League.objects.filter(invitation=league.invitation).exists()
    press(teacher.browser, question, "Make a new link")
    assert not League.objects.filter(invitation=league.invitation).exists()


def test_wrong_rules_are_refused_in_the_readers_language(teacher):
    body = {"name": "Class", "rules": {"faces": "zz"}}
    refused = teacher.api.post(
        "/api/v1/leagues/", body, "application/json", headers={"Accept-Language": "sr"}
    )
    assert "мора да буде" in refused.json()["rules"][0]
