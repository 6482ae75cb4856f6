"""Where an application to a contest stands, and what its applicant is told."""

import pytest

from arena.contests.models import Application
from arena.leagues.notices import unread_notices
from arena.translation.phrases import say
from tests.arena.contests.test_contests import answer, enter, set_page
from tests.arena.helpers.browsing import press
from tests.arena.tournaments.cups import Cup, later, made_up_bots


@pytest.fixture
def cup(teacher, ana, league):
    cup = Cup(teacher, starts_at=later(days=1), repeat="weekly")
    cup.bots, cup.route = made_up_bots(league, ana, 2), f"tournaments/{cup.id}"
    set_page(teacher, cup.route, needs_approval=True)
    assert cup.post("entry", ana, bot=cup.bots[0].pk).json() == {"admitted": False}
    return cup


def told(person):
    return " ".join(say(each.text) for each in unread_notices(person.user))


@pytest.mark.parametrize("way", ["withdraw", "replace the list"])
def test_a_bot_that_was_approved_and_withdrawn_waits_for_approval_again(cup, teacher, ana, way):
    bot = cup.bots[0].pk
    answer(teacher, cup.route, approve=True)
    if way == "withdraw":
        cup.act(f"entries/{bot}/withdraw")
    else:
        teacher.send("patch", f"{cup.route}/", bots=[])
    assert "approved, and then withdrawn" in cup.page(person=ana)
    assert ("withdrawn" in told(ana), "approved" in told(ana)) == (True, False)
    assert "approval" in cup.post("entries", ana, bot=bot).text
    assert cup.post("entry", ana, bot=bot).json() == {"admitted": False}
    assert (cup.row.entries.count(), Application.objects.get().state) == (0, "waiting")


@pytest.mark.parametrize(("approve", "words"), [(True, "has been approved"), (False, "declined. Too late")])
def test_the_contests_page_shows_where_an_application_stands(cup, teacher, ana, approve, words):
    assert "waits for the organisers" in cup.page(person=ana)
    answer(teacher, cup.route, approve=approve, reason="Too late")
    page = cup.page(person=ana)
    assert (page.count(words), "and enter</a>" in page) == (2, False), "as a notice, and in the page"
    assert told(teacher) == ""


def test_someone_outside_a_private_league_is_told_that_they_were_declined(teacher, ana):
    league = teacher.new_league(is_public=False)
    set_page(teacher, f"leagues/{league.slug}", needs_approval=True)
    enter(ana, f"{league.invitation_path}entry/")
    teacher.send("post", f"leagues/{league.slug}/invitation/")
    answer(teacher, f"leagues/{league.slug}", approve=False, reason="Who are you?")
    assert "declined. Who are you?" in ana.browser.get("/").text
    page = ana.browser.get(unread_notices(ana.user).get().path).text
    league.refresh_from_db()
    assert ("declined. Who are you?" in page, league.invitation in page, told(ana)) == (True, False, "")


def test_an_application_can_be_withdrawn_to_make_room_for_another(cup, teacher, ana):
    second = cup.bots[1].pk
    assert "Withdraw one first" in cup.post("entry", ana, bot=second).text
    question = press(ana.browser, ana.browser.get(f"/{cup.route}/entry/"), "Withdraw the application")
    press(ana.browser, question, "Withdraw")
    assert told(teacher) == ""
    assert cup.post("entry", ana, bot=second).json() == {"admitted": False}
    assert "Applications are waiting" in told(teacher)
    assert [cup.post("entry/withdraw", ana, bot=second).status_code for _ in range(2)] == [204, 400]


def test_someone_who_was_declined_cannot_apply_with_another_bot(cup, teacher, ana):
    answer(teacher, cup.route, approve=False)
    assert cup.post("entry/withdraw", ana, bot=cup.bots[0].pk).status_code == 400
    assert "Only they can change that" in cup.post("entry", ana, bot=cup.bots[1].pk).text
    assert answer(teacher, cup.route, approve=True).json()["state"] == "approved"


def test_starting_asks_about_the_applications_that_wait_and_tells_their_owners(cup, teacher, ana, house):
    for name in ("greedy", "random"):
        cup.act("entries", bot=house[name].pk)
    question = press(teacher.browser, teacher.browser.get(f"/{cup.route}/"), "Start now")
    assert "1 application is unanswered" in question.text
    press(teacher.browser, question, "Start the tournament")
    assert "It has started without bot 1" in cup.page(person=ana)
    assert (cup.get("applications/")[0]["state"], told(teacher)) == ("unanswered", "")
    assert answer(teacher, cup.route, approve=False).status_code == 400


def test_applicants_hear_of_a_skipped_date_and_wait_again_once_it_is_restored(cup, teacher, ana):
    series = f"series/{cup.row.series_id}"
    for act, words, state in [("skip", "Cancelled", "unanswered"), ("restore", "after all", "waiting")]:
        teacher.send("post", f"{series}/{act}/", date=1)
        assert (words in told(ana), Application.objects.get().state) == (True, state)


def test_a_bot_that_an_organiser_enters_no_longer_waits(cup, teacher):
    cup.act("entries", bot=cup.bots[0].pk)
    assert (Application.objects.get().state, told(teacher)) == ("approved", "")


def test_a_bot_that_the_series_list_enters_no_longer_waits(cup, teacher, ana):
    moved = teacher.send("post", f"series/{cup.row.series_id}/move/", date=2, starts_at=later(days=9))
    second = moved.json()["dates"][1]["tournament"]
    teacher.send("patch", f"tournaments/{second}/", entry="list", bots=[bot.pk for bot in cup.bots])
    assert (cup.row.entries.count(), Application.objects.get().state, told(teacher)) == (2, "approved", "")


@pytest.mark.parametrize("has_teammate", [False, True])
def test_a_deleted_accounts_application_passes_to_a_teammate_or_ends(cup, teacher, ana, boris, has_teammate):
    Application.objects.update(message="From Ana")
    if has_teammate:
        boris.send("post", "bots/join/", invitation=cup.bots[0].team_invitation)
    assert ana.browser.post("/accounts/delete/", {"proof": "ana"}).status_code == 302
    left = [(each["member"], each["state"], each["message"]) for each in cup.get("applications/")]
    assert (left, bool(told(teacher))) == ([("boris", "waiting", "")] * has_teammate, has_teammate)
