"""Removing a member, and what becomes of their bots, teams and entries."""

from arena.bots.models import Bot
from tests.arena.helpers.browsing import press
from tests.arena.helpers.results import made_up_version
from tests.arena.helpers.steps import advance_tournaments
from tests.arena.tournaments.cups import Cup, later


def team(league, first, *others):
    bot = made_up_version(league, first.user, "ours").bot
    for person in (first, *others):
        person.join(league)
    bot.teammates.add(*(person.user for person in others))
    return bot


def remove(teacher, league, person):
    membership = league.memberships.get(user=person.user)
    assert teacher.send("delete", f"leagues/{league.slug}/members/{membership.pk}/").status_code == 204


def shown(person, bot, *fields):
    return [person.api.get(f"/api/v1/bots/{bot.pk}/").json()[field] for field in fields]


def test_a_teams_bot_passes_to_a_teammate_even_in_a_frozen_league(teacher, ana, boris, league, house, worker):
    bot = team(league, ana, boris)
    cup = Cup(teacher, [bot, house["greedy"]])
    teacher.send("patch", "leagues/basic/", uploads_frozen=True)
    remove(teacher, league, ana)
    assert shown(boris, bot, "owner", "teammates", "retired") == ["boris", [], False]
    assert shown(boris, bot, "team_invitation") != [bot.team_invitation]
    assert [row["state"] for row in cup.get("entries/")] == ["entered", "entered"]
    assert boris.api.get("/api/v1/bots/?search=boris").json()["results"][0]["id"] == bot.pk


def test_an_heir_with_a_bot_of_that_name_gets_it_under_another(teacher, ana, boris, league):
    made_up_version(league, boris.user, "ours")
    bot = team(league, ana, boris)
    remove(teacher, league, ana)
    assert shown(boris, bot, "owner", "name") == ["boris", "ours 2"]


def test_teammates_can_remove_a_first_owner_only_once_that_owner_has_left_the_league(ana, boris, league):
    bot = team(league, ana, boris)
    assert boris.send("delete", f"bots/{bot.pk}/teammates/ana/").status_code == 403
    league.memberships.filter(user=ana.user).delete()
    question = press(boris.browser, boris.browser.get(f"/bots/{bot.pk}/settings/"), "Remove ana")
    assert "passes to a teammate" in question.text
    press(boris.browser, question, "Remove")
    assert shown(boris, bot, "owner") == ["boris"]


def test_a_first_owner_can_leave_a_team_but_not_their_own_bot(ana, boris, league):
    bot = team(league, ana, boris)
    assert ana.send("delete", f"bots/{bot.pk}/teammates/ana/").status_code == 204
    assert "no other owner" in boris.send("delete", f"bots/{bot.pk}/teammates/boris/").text


def test_a_removed_members_bot_is_withdrawn_after_a_warning_and_the_log_says_by_whom(
    teacher, ana, league, house, worker
):
    bot = team(league, ana)
    field = [bot, house["greedy"], house["random"]]
    running, coming = Cup(teacher, field, name="Winter"), Cup(teacher, field, starts_at=later(days=1))
    question = press(teacher.browser, teacher.browser.get("/leagues/basic/members/"), "Remove")
    assert "ours is withdrawn from the tournament Winter" in question.text
    assert not Bot.objects.get(pk=bot.pk).retired
    press(teacher.browser, question, "Remove")
    advance_tournaments()
    assert not running.matches.filter(participants__bot=bot).exists()
    assert [row["state"] for row in running.get("entries/") if row["bot"] == bot.pk] == ["withdrawn"]
    assert len(coming.get("entries/")) == 2
    event = running.get("log/")[0]
    assert (event["by"], "its owner was removed" in event["text"]) == ("teacher", True)
