"""Tokens that expire, or only upload one bot. test_access.py tries the latter on every route."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from arena.bots.models import Bot, Version
from tests.bots import FIRST_OPTION


def use_new_token(person, **fields):
    made = person.send("post", "tokens/", **fields).json()
    person.api = Client(headers={"Authorization": f"Token {made['token']}"})
    return made


def test_a_limited_token_uploads_its_bot_with_a_note_and_no_other(teacher):
    mine, other = (teacher.upload(name=name).json()["id"] for name in ("mine", "other"))
    use_new_token(teacher, bot=mine)
    sent = teacher.upload(f"{FIRST_OPTION}# new", note=" Count\nthe tens ").json()
    assert [each["note"] for each in sent["versions"]] == ["", "Count the tens"]
    assert sent["team_invitation"] is None
    assert (
        teacher.upload(f"{FIRST_OPTION}# new", note="Again").json()["versions"][1]["note"] == "Count the tens"
    )
    assert teacher.upload(f"{FIRST_OPTION}# newer", note="x" * 201).status_code == 400
    refused = [
        *(teacher.upload(name=name) for name in ("other", "third")),
        teacher.upload(league="classic"),
        teacher.send("post", f"bots/{other}/versions/", text="pass"),
        teacher.api.get(f"/api/v1/me/bots/{other}/"),
    ]
    assert [each.status_code for each in refused] == [403] * 5
    assert teacher.api.get("/metrics").status_code == 401
    assert Version.objects.filter(bot__owner=teacher.user).count() == 3


def test_a_limited_token_ends_with_its_owners_place_on_the_team(ana, boris):
    bot = Bot.objects.get(pk=ana.upload().json()["id"])
    assert boris.send("post", "tokens/", bot=bot.pk).status_code == 400
    bot.teammates.add(boris.user)
    use_new_token(boris, bot=bot.pk)
    assert boris.upload().status_code == 201
    bot.teammates.clear()
    assert boris.upload().status_code == 403
    assert "Its bot is no longer yours." in boris.browser.get("/accounts/").text


def test_a_token_expires_and_cannot_make_one_that_outlives_it(teacher):
    soon = timezone.now() + timedelta(days=1)
    assert teacher.send("post", "tokens/", expires_at="2020-01-01T00:00Z").status_code == 400
    made = use_new_token(teacher, expires_at=soon.isoformat())
    for asked in ({}, {"expires_at": "2999-01-01T00:00Z"}):
        assert teacher.send("post", "tokens/", **asked).json()["expires_at"] == made["expires_at"]
    assert teacher.api.get("/metrics").status_code == 200
    teacher.user.tokens.update(expires_at=timezone.now())
    refusal = teacher.api.get("/api/v1/me/")
    assert (refusal.status_code, "has expired" in refusal.text) == (401, True)
    assert teacher.api.get("/metrics").status_code == 401


def test_the_account_page_makes_a_limited_token(ana):
    bot = ana.upload().json()["id"]
    page = ana.browser.post("/accounts/", {"name": "CI", "bot": bot, "days": 30}, follow=True).text
    token = ana.user.tokens.get(name="CI")
    assert token.bot == bot
    assert (token.expires_at - timezone.now()) / timedelta(days=1) == pytest.approx(30, abs=0.01)
    assert "Expires on" in page
