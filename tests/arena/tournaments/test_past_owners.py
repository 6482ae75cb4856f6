"""What a tournament has settled is read from the records of its time."""

import pytest

from arena.bots.models import Bot
from tests.arena.tournaments.cups import Cup, later


def test_a_trophy_is_for_those_who_were_in_the_team_then(teacher, boris, league, bots, client):
    field = bots(2)
    link = f"/teams/{field[0].team_invitation}/"
    Cup(teacher, field, name="Before he joined").play_on()
    assert boris.browser.post(link).status_code == 302
    Cup(teacher, field, name="With him").play_on()
    boris.browser.post(f"/bots/{field[0].pk}/teammates/{boris.user.pk}/remove/")
    assert not field[0].teammates.exists()
    page = client.get("/people/boris/").text
    assert ("Before he joined" in page, "With him" in page) == (False, True)


def test_a_bot_that_becomes_a_reference_later_keeps_its_place(teacher, bots):
    cup = Cup(teacher, bots(3))
    cup.play_on()
    Bot.objects.filter(pk=cup.bots[0].pk).update(is_reference=True)
    cup.act(f"entries/{cup.bots[2].pk}/disqualify")
    assert [each.rank for each in cup.row.entries.order_by("bot")] == [1, 2, None]
    assert "Trophies" in teacher.browser.get(cup.bots[0].get_absolute_url()).text


def test_an_extended_deadline_holds_while_uploads_are_frozen(teacher, ana, league, bots):
    cup = Cup(teacher, bots(2), starts_at=later(days=1))
    teacher.send("patch", "leagues/basic/", uploads_frozen=True)
    teacher.send("patch", f"tournaments/{cup.id}/entries/{cup.bots[0].pk}/", deadline=later(days=2))
    assert [ana.upload(name=bot.name).status_code < 300 for bot in cup.bots] == [True, False]


@pytest.mark.parametrize(("is_in_time", "state"), [(True, "entered"), (False, "left_out")])
def test_the_start_waits_for_an_upload_that_brings_a_bot_back_in_time(
    teacher, ana, bots, worker, wait, is_in_time, state
):
    cup = Cup(teacher, bots(3), starts_at=later(hours=2), deadline=later(hours=1))
    assert ana.send("patch", f"bots/{cup.bots[0].pk}/", retired=True).status_code == 200
    wait(minutes=30 if is_in_time else 90)
    assert ana.upload(name=cup.bots[0].name).status_code < 300
    wait(hours=2)
    worker.check_all()
    wait(seconds=1)
    assert (cup.status, cup.get(f"entries/{cup.bots[0].pk}/")["state"]) == ("running", state)
