"""Workers on unlike machines, a store that fills up, and what an operator is shown."""

import errno
import io
import json
import logging
import os
from unittest import mock

import pytest
from django.conf import settings as site_settings
from django.core.files.storage import default_storage
from django.db import OperationalError, connection
from django.utils.module_loading import import_string
from prometheus_client.parser import text_string_to_metric_families

from arena.bots.models import Check, StoredProgram, Version
from arena.bots.store import load_program, store_program
from arena.jobs import broker, hosts, life_cycle
from arena.jobs.logs import JobFields
from arena.jobs.models import Host
from arena.ladder.scheduling import top_up
from arena.matches.models import Match
from arena.storage import file_cache
from arena.storage.outages import is_outage
from bots_sandbox import Program
from tests.arena.conftest import Worker
from tests.arena.helpers.results import claimed, finish, made_up_version, rated_match, tick
from tests.arena.jobs.test_jobs import break_down, later, match, take_messages  # noqa: F401

NO_JAVA = {"java": "there is no JDK"}


def full_disk():
    return mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left on device"))


def machine(name, **facts):
    return Host.objects.create(name=name, slots=1, processes=10, unsafe=False, **facts)


@pytest.fixture
def java_bot(league, ana):
    version = made_up_version(league, ana.user, "java")
    StoredProgram.objects.filter(pk=version.source_id).update(language="java")
    return version.bot.__class__.objects.get(pk=version.bot_id)


def test_a_full_store_costs_a_match_no_attempt_however_long_it_lasts(match):  # noqa: F811
    job = match
    for minutes in range(1, 6):
        with full_disk():
            life_cycle.run(job, lambda job: finish(job, 5))
        with later(minutes=minutes):
            job = claimed(match)
    life_cycle.run(job, lambda job: finish(job, 5))
    assert Match.objects.values_list("status", "failures").get() == ("finished", 0)


def test_a_missing_file_or_bad_sql_is_no_outage():
    with pytest.raises(FileNotFoundError) as missing:
        default_storage.open("nothing")
    with pytest.raises(Exception, match="nothing") as bad_sql, connection.cursor() as cursor:
        cursor.execute("select * from nothing")
    assert not is_outage(missing.value)
    assert not is_outage(bad_sql.value)


def test_a_worker_that_comes_back_from_a_crash_frees_its_match_but_not_for_ever(match):  # noqa: F811
    for minutes in (1, 2, 3):
        life_cycle.requeue_crashed("test")
        with later(minutes=minutes):
            assert bool(claimed(match)) == (minutes < 3)
    assert Match.objects.get().status == "failed"


def test_a_match_of_a_worker_that_never_comes_back_runs_again_within_a_minute(match):  # noqa: F811
    Match.objects.update(failures=1)  # the longest wait is before the last attempt
    between_ticks = site_settings.CELERY_BEAT_SCHEDULE["tick"]["schedule"]
    with later(seconds=Match.LEASE.total_seconds() + between_ticks):
        tick()
    with later(seconds=60 - between_ticks):
        assert claimed(match)


@pytest.mark.parametrize("path", ["/leagues/basic/", "/api/v1/leaderboard/"])
def test_while_the_database_is_away_people_are_told_to_come_back(client, path):
    with mock.patch.object(connection, "cursor", side_effect=OperationalError("connection refused")):
        answer, health, ready = client.get(path), client.get("/healthz"), client.get("/readyz")
    assert (answer.status_code, answer["Retry-After"], health.status_code) == (503, "10", 503)
    assert "Try again" in answer.text
    assert ready.json().items() >= {"ok": False, "database": False, "broker": True}.items()


def test_a_match_goes_only_to_a_machine_that_runs_its_languages(
    ana, teacher, java_bot, house, django_capture_on_commit_callbacks
):
    plain = machine("plain", languages=NO_JAVA)
    ana.match(java_bot, house["greedy"])
    assert not Worker(plain).inbox()
    assert "1 match waits for a worker" in teacher.browser.get("/operations/").text

    full = machine("full", proving=True)
    assert not Worker(full).inbox()
    Host.objects.filter(pk=full.pk).update(languages={"java": None})
    full.refresh_from_db()
    take_messages(plain), take_messages(full)
    with django_capture_on_commit_callbacks(execute=True):
        Worker(plain).inbox(), Worker(full).inbox()
    friendly = ("arena.play_friendly_match", [Match.objects.get().pk])
    assert (take_messages(plain), take_messages(full)) == ([], [friendly])
    assert teacher.api.get("/api/v1/operations/").json()["stranded"] == 0


def test_the_ladder_leaves_out_a_bot_that_no_machine_can_run(java_bot):
    machine("plain", languages=NO_JAVA)
    top_up()
    assert Match.objects.exists()
    assert not Match.objects.filter(participants__bot=java_bot).exists()


def test_a_check_waits_for_a_machine_that_can_run_it_and_is_rejected_if_there_is_none(ana):
    plain, full = machine("plain", languages=NO_JAVA), machine("full")
    assert ana.upload("class Bot { public static void main(String[] a) {} }", file_name="Bot.java").json()[
        "id"
    ]
    assert not Worker(plain).do_next()
    full.delete()
    assert Worker(plain).do_next()
    assert "no JDK" in Version.objects.get(pk=Check.objects.get().version_id).error


def test_two_workers_in_one_data_folder_have_their_own_names(monkeypatch):
    monkeypatch.setattr(hosts, "_number", 1)
    with hosts.own_host_name() as first, hosts.own_host_name() as second:
        assert second == f"{first}-2"
    with hosts.own_host_name() as again:
        assert again == first


def test_the_cache_of_programs_is_bounded_keeps_what_is_used_and_mends_itself(settings, tmp_path):
    settings.PROGRAM_CACHE_MIB, settings.DATA_FOLDER = 1, tmp_path
    programs = [Program({"bot.py": os.urandom(40_000)}, "python", "bot.py") for _ in range(30)]
    used, unused, *_, new = stored = [store_program(each) for each in programs]
    for each in stored:
        load_program(each)
        load_program(used)
    assert [bool(file_cache.read(each.digest)) for each in (used, unused, new)] == [True, False, True]
    assert sum(path.stat().st_size for path in (tmp_path / "cache").rglob("*.val")) < 1 << 20
    file_cache.write(new.digest, b"damaged")
    default_storage.delete(used.path)
    assert [load_program(each) for each in stored] == programs
    (tmp_path / "cache" / new.digest).write_bytes(b"as an earlier release kept it")
    file_cache.keep_only(lambda digests: [])
    assert [path.name for path in (tmp_path / "cache").rglob("*") if path.is_file()] == ["cache.db"]


def test_every_line_logged_during_a_match_is_json_with_its_id(match):  # noqa: F811
    options = dict(site_settings.LOGGING["formatters"]["json"])
    handler = logging.StreamHandler(lines := io.StringIO())
    handler.setFormatter(import_string(options.pop("()"))(**options))
    handler.addFilter(JobFields())
    with mock.patch.object(logging.root, "handlers", [handler]):
        life_cycle.run(match, lambda job: (logging.getLogger("tablic").warning("two\nlines"), 1 / 0))
        logging.getLogger("arena").warning("afterwards")
    deep, failure, afterwards = map(json.loads, lines.getvalue().splitlines())
    assert (deep["match"], deep["message"], deep["level"]) == (match.pk, "two\nlines", "WARNING")
    assert (failure["match"], "ZeroDivisionError" in failure["traceback"]) == (match.pk, True)
    assert "match" not in afterwards


def test_metrics_are_for_the_token_and_show_the_queue_the_faults_and_request_times(
    client, settings, ana, house
):
    pair = house["greedy"].active_version, house["random"].active_version
    finish(rated_match(*pair), 8, faulting=1)
    life_cycle.run(rated_match(*pair), break_down)
    client.get("/setup/a-secret/")
    for header in ("", "Bearer ", "Bearer ćao"):
        assert client.get("/metrics", headers={"Authorization": header}).status_code == 401
    assert ana.api.get("/metrics").status_code == 401
    settings.METRICS_TOKEN = "for-prometheus"
    with later(seconds=100):
        text = client.get("/metrics", headers={"Authorization": "Bearer for-prometheus"}).text
    values = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    assert values["arena_queue_depth", "match"] == values["arena_spoiled_attempts", "match"] == 1
    assert 100 <= values["arena_queue_age_seconds", "match"] < 200
    assert (values["arena_matches_total", "ladder"], values["arena_bot_faults_total",]) == (1, 8)
    assert values["arena_request_seconds_count", "GET", "/setup/<str:secret>/", "404"] >= 1
    assert "a-secret" not in text


def test_the_site_is_ready_only_while_a_worker_and_the_scheduler_are_heard_from(client, worker):
    def down():
        answer = client.get("/readyz")
        assert answer.status_code == (200 if answer.json()["ok"] else 503)
        return [part for part, ok in answer.json().items() if not ok and part != "ok"]

    assert down() == ["scheduler"]
    hosts.this_host(scheduler_ticks=True)
    assert down() == []
    with later(minutes=2):
        assert down() == ["workers", "scheduler"]
    with mock.patch.object(broker.app, "connection_for_write", side_effect=OSError("refused")):
        assert down() == ["broker"]
    hosts.note_stop(worker.host.name)
    assert down() == ["workers"]
