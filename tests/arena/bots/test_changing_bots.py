"""What an upload, a new name or a change of team does to a bot that exists."""

import io
import zipfile
from datetime import timedelta
from unittest import mock

import pytest
from django.conf import settings
from django.db import connection
from django.utils import timezone
from rest_framework.parsers import JSONParser

from arena.bots import uploading
from arena.bots.models import Bot, Version
from arena.data_folder import locked
from arena.leagues.models import League, Revision
from tests.arena.helpers.results import made_up_version
from tests.bots import FIRST_OPTION

SECOND, BROKEN = FIRST_OPTION + "# changed\n", "def play(:\n"


def test_a_retired_bot_returns_only_with_a_version_that_passes(ana, worker):
    bot = worker.ready(ana)
    ana.send("patch", f"bots/{bot.pk}/", retired=True)
    assert worker.ready(ana, BROKEN).retired
    assert not worker.ready(ana, SECOND).retired


def test_a_bot_that_is_retired_during_its_check_stays_retired(ana, worker):
    bot_id = ana.upload().json()["id"]
    ana.send("patch", f"bots/{bot_id}/", retired=True)
    worker.check_all()
    assert Bot.objects.get(pk=bot_id).retired


def test_a_benched_version_is_not_said_to_play_on(ana, worker):
    worker.ready(ana)
    Version.objects.filter(bot__owner=ana.user).update(faulty_streak=3)
    page = ana.browser.get(worker.ready(ana, BROKEN).get_absolute_url()).text
    assert ("Version 2 was rejected" in page, "It is benched" in page, "plays on" in page) == (
        True,
        True,
        False,
    )


def test_the_last_upload_is_not_the_version_that_was_gone_back_to(ana, worker):
    worker.ready(ana)
    bot = worker.ready(ana, SECOND)
    ana.send("patch", f"bots/{bot.pk}/", active_version=1)
    assert ana.browser.get("/bots/").context["rows"][0][1].number == 2


def test_the_later_upload_plays_though_the_clock_was_set_back(ana, worker):
    worker.ready(ana)
    Version.objects.filter(bot__owner=ana.user).update(chosen_at=timezone.now() + timedelta(hours=1))
    assert worker.ready(ana, SECOND).active_version.number == 2


def test_an_unchanged_upload_counts_for_the_quota_and_causes_no_refit(ana, league, worker):
    League.objects.update(uploads_an_hour=2)
    worker.ready(ana)
    revision = Revision.objects.get(league=league).number
    assert [ana.upload().status_code for _ in range(2)] == [201, 429]
    assert Revision.objects.get(league=league).number == revision


@pytest.mark.parametrize(("mebibytes", "waits"), [(0, False), (3, True)])
def test_only_large_programs_take_turns_to_be_unpacked(ana, mebibytes, waits):
    packed, was_locked = io.BytesIO(), []
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("bot.py", FIRST_OPTION)
        archive.writestr("weights.bin", bytes(mebibytes << 20))

    def store_program(program, real=uploading.store_program):
        try:
            with locked(settings.DATA_FOLDER / "unpacking.lock", wait=False):
                was_locked.append(False)
        except BlockingIOError:
            was_locked.append(True)
        return real(program)

    with mock.patch.object(uploading, "store_program", store_program):
        assert ana.upload(packed.getvalue(), file_name="bot.zip").status_code == 201
    assert was_locked == [waits]


def test_too_much_pasted_source_names_the_limit_and_says_to_send_a_file(ana):
    fields = {"name": "long", "league": "basic", "text": "#" * 2_700_000}
    for answer in (ana.browser.post("/bots/upload/", fields), ana.api.post("/api/v1/bots/", fields)):
        assert (answer.status_code, "2560 KiB" in answer.text, "send a file" in answer.text) == (
            400,
            True,
            True,
        )


def test_a_change_is_read_before_its_transaction_begins(ana, league):
    bot, depths = made_up_version(league, ana.user, "mine").bot, []

    def parse(*arguments, real=JSONParser.parse):
        depths.append(len(connection.atomic_blocks))
        return real(*arguments)

    with mock.patch.object(JSONParser, "parse", parse):
        assert ana.send("patch", f"bots/{bot.pk}/", retired=True).json()["retired"]
    assert depths == [len(connection.atomic_blocks)]


def test_a_bot_is_renamed_by_its_owners_to_a_name_that_is_free(ana, boris, league, client):
    bot = made_up_version(league, ana.user, "mine").bot
    made_up_version(league, ana.user, "other")
    route = f"bots/{bot.pk}/"
    assert boris.send("patch", route, name="stolen").status_code == 403
    assert "already have a bot named other" in ana.send("patch", route, name="other").json()["detail"]
    assert ana.send("patch", route, name=" Čika ").json()["name"] == "Čika"
    assert [row["id"] for row in client.get("/api/v1/bots/?search=cika").json()["results"]] == [bot.pk]
    ana.browser.post(f"/bots/{bot.pk}/change/", {"name": "again"})
    assert ana.upload(name="again").json()["id"] == bot.pk


def test_links_into_a_league_that_is_not_joined_name_the_cause(ana, teacher):
    private = teacher.new_league(name="Year nine", is_public=False)
    bot = made_up_version(private, teacher.user, "team").bot
    assert "first join it" in ana.browser.get(f"/bots/upload/?league={private.slug}").text
    page = ana.browser.get(f"/teams/{bot.team_invitation}/").text
    assert ("league that you have not joined" in page, private.name in page) == (True, False)


def test_publishing_and_leaving_a_team_ask_first(ana, boris, league):
    bot = made_up_version(league, ana.user, "mine").bot
    bot.teammates.add(boris.user)
    asking = {"ask_first": "yes"}
    assert "copies" in ana.browser.post(f"/bots/{bot.pk}/change/", asking | {"public": "yes"}).text
    removal = f"/bots/{bot.pk}/teammates/{boris.user.pk}/remove/"
    assert "Take boris out of the team" in ana.browser.post(removal, asking).text
    assert Bot.objects.filter(pk=bot.pk, source_is_public=False, teammates=boris.user).exists()
