"""A second click, a stale page, and what an organiser is asked first."""

import pytest

from arena.bots.models import Bot
from tests.arena.helpers.browsing import press
from tests.arena.tournaments.cups import Cup, later
from tests.arena.tournaments.test_pages import FORM, NEW


def test_a_reveal_that_names_its_round_is_safe_to_repeat(teacher, bots):
    cup = Cup(teacher, bots(4), hidden=True)
    assert "Round 2 is not over yet" in cup.post("reveal", round=2).text
    cup.play_on()
    tabs = [teacher.browser.get(f"/tournaments/{cup.id}/") for _ in range(2)]
    for tab in tabs:
        press(teacher.browser, tab, "Reveal round 1")
    assert cup.row.revealed_rounds == 1
    for number, revealed in ((2, 2), (2, 2), (1, 2), (3, 3), (3, 3)):
        cup.act("reveal", round=number)
        assert cup.row.revealed_rounds == revealed
    assert sum("Revealed" in line for line in cup.log) == 3


@pytest.mark.parametrize(
    ("route", "button", "effect", "logged"),
    [
        ("", "Reveal everything", "including the final result", "Revealed all results."),
        ("", "Cancel this tournament", "nobody gets a place", "Cancelled. An organiser called it off."),
        ("", "Declare a draw", "never played", "Declared the match bot 2 – bot 3 a draw."),
        ("entries/", "Withdraw", "forfeits the rest", "bot 1 has been withdrawn."),
        ("entries/", "Disqualify", "It comes last", "bot 1 has been disqualified."),
    ],
)
def test_what_cannot_be_undone_first_names_its_effects(teacher, bots, route, button, effect, logged):
    cup = Cup(teacher, bots(3), hidden=True)
    cup.matches.update(status="failed")
    before = cup.get("log/?peek=true")
    question = press(teacher.browser, teacher.browser.get(f"/tournaments/{cup.id}/{route}"), button)
    assert (effect in question.text, cup.get("log/?peek=true")) == (True, before)
    press(teacher.browser, question, question.context["button"])
    assert logged in [event["text"] for event in cup.get("log/?peek=true")]


def test_starting_early_asks_first(teacher, bots):
    cup = Cup(teacher, bots(2), starts_at=later(days=1))
    question = press(teacher.browser, teacher.browser.get(f"/tournaments/{cup.id}/"), "Start now")
    assert cup.status == "scheduled"
    press(teacher.browser, question, "Start the tournament")
    assert cup.status == "running"


def test_a_stale_form_saves_only_what_its_user_changed(teacher, bots):
    field = bots(3)
    cup = Cup(
        teacher, field[:2], starts_at="2097-07-01T18:00Z", rated=True, round_times=["2097-07-09T18:00Z"]
    )
    stale = teacher.browser.get(f"/tournaments/{cup.id}/edit/")
    changes = {"hidden": True, "rated": False, "format": "swiss", "starts_at": "2097-07-02T18:00:00Z"}
    teacher.send("patch", f"tournaments/{cup.id}/", bots=[bot.pk for bot in field], round_times=[], **changes)
    assert press(teacher.browser, stale, "Save", name="Renamed").status_code == 302
    assert cup.get("").items() >= (changes | {"name": "Renamed", "round_times": []}).items()
    assert cup.row.entries.count() == 3


def test_a_full_list_of_bots_can_be_edited(teacher, ana, league):
    field = Bot.objects.bulk_create(Bot(league=league, owner=ana.user, name=number) for number in range(512))
    cup = Cup(teacher, field, starts_at=later(days=1))
    page = teacher.browser.get(f"/tournaments/{cup.id}/edit/")
    assert press(teacher.browser, page, "Save", name="Renamed").status_code == 302


def test_a_bot_number_too_large_for_the_database_is_no_choice(teacher):
    fields = FORM | {"entry": "list", "bots": 2**63}
    assert "Select a valid choice" in teacher.browser.post(NEW, fields).text
    assert "to see an estimate" in teacher.browser.post(NEW, fields | {"estimate": 1}).text


def test_disqualifying_from_the_league_warns_of_running_tournaments_and_logs_who_did_it(teacher, bots):
    cup = Cup(teacher, bots(3), name="Winter cup")
    url = cup.bots[0].get_absolute_url()
    question = press(teacher.browser, teacher.browser.get(f"{url}settings/"), "Disqualify it")
    assert "out of the tournament Winter cup for good" in question.text
    press(teacher.browser, question, "Disqualify")
    press(teacher.browser, teacher.browser.get(f"{url}settings/"), "Reinstate it")
    assert not Bot.objects.get(pk=cup.bots[0].pk).disqualified
    assert (
        cup.get("log/")[0].items()
        >= {"by": "teacher", "text": "bot 1 is disqualified from the whole league."}.items()
    )
