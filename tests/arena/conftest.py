"""These tests do a worker's jobs themselves, in the real sandbox. tests/end_to_end runs a real worker."""

import math
import os
from random import Random
from unittest.mock import patch

import pytest
from django.core.cache import caches
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.db.models import Q
from django.test import Client

from arena.accounts.services import add_user, issue_token
from arena.bots.models import Bot, Check
from arena.celery import app
from arena.jobs import life_cycle
from arena.jobs.dispatcher import send_jobs
from arena.jobs.hosts import announce_host
from arena.jobs.tasks import KINDS
from arena.leagues.models import League
from arena.matches.models import Match
from arena.operations.setup import fill_site
from tablic.referee import check
from tests.arena.helpers.steps import add_house_bots_to_new_leagues
from tests.bots import FIRST_OPTION

app.loader.import_default_modules()


class Person:
    def __init__(self, name, organiser=False):
        self.user = add_user(name, organiser=organiser)
        self.api = Client(headers={"Authorization": f"Token {issue_token(self.user)[1]}"})
        self.browser = Client()
        self.browser.force_login(self.user)

    def upload(self, source=FIRST_OPTION, name="mine", file_name="bot.py", **fields):
        content = source.encode() if isinstance(source, str) else source
        return self.api.post(
            "/api/v1/bots/", {"name": name, "file": SimpleUploadedFile(file_name, content), **fields}
        )

    def send(self, method, route, **body):
        return getattr(self.api, method)(f"/api/v1/{route}", body, "application/json")

    def new_league(self, **fields):
        made = self.send("post", "leagues/", **{"name": "Class", "target": 1} | fields)
        assert made.status_code == 201, made.text
        add_house_bots_to_new_leagues()
        return League.objects.get(slug=made.json()["slug"])

    def join(self, league):
        assert self.send("post", "leagues/join/", invitation=league.invitation).status_code == 200

    def match(self, *bots):
        return self.api.post("/api/v1/matches/", {"bots": [bot.pk for bot in bots]}, "application/json")


_passed = {}


def check_once(program, terms, *, sandboxed):
    """Most tests need a ready bot and have the same one. Its trial games would be most of their time."""
    key = (program.digest(), repr(terms), terms.rules, sandboxed)
    if key not in _passed:
        _passed[key] = check(program, terms, sandboxed=sandboxed)
    return _passed[key]


class Worker:
    """Takes its jobs from the dispatcher, and claims and does them as their tasks would."""

    def __init__(self, host=None):
        self.host = host or announce_host(2, unsafe=False)

    def inbox(self, *kinds):
        send_jobs(self.host, kinds or list(KINDS))
        sent = Q(life_cycle.is_sent(), status="queued", host=self.host.name)
        by_weight = sorted(kinds or KINDS, key=lambda kind: -kind.weight)
        return [(kind, job.pk) for kind in by_weight for job in kind.jobs().filter(sent).order_by("pk")]

    def do_next(self, *kinds):
        for kind, job_id in self.inbox(*kinds)[:1]:
            return kind.run(job_id, self.host)
        return None

    def do_all(self, model):
        while self.do_next(*(kind for kind in KINDS if kind.jobs().model is model)):
            pass

    def check_all(self):
        self.do_all(Check)

    def play_all(self):
        self.do_all(Match)

    def ready(self, person, source=FIRST_OPTION, name="mine", **fields):
        bot_id = person.upload(source, name, **fields).json()["id"]
        with patch("arena.bots.checking.check", check_once):
            self.check_all()
        return Bot.objects.get(pk=bot_id)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        fill_site()


@pytest.fixture(autouse=True)
def league(db):
    if connection.vendor == "postgresql" and connection.in_atomic_block:
        # The test's own transaction stays open while it computes, which on a slow machine outlasts a lease.
        connection.cursor().execute("SET LOCAL idle_in_transaction_session_timeout = 0")
    if not League.objects.exists():  # a test that commits leaves every table empty
        with patch("secrets.token_bytes", os.urandom):  # or the test's luck would depend on what ran before
            fill_site()
    for cache in caches.all():
        cache.clear()
    League.objects.update(target=1)
    return League.objects.get(slug="basic")


@pytest.fixture(autouse=True)
def same_opponents_every_time(monkeypatch):
    lots = Random(0)
    monkeypatch.setattr("arena.ladder.scheduling.Random", lambda: lots)


@pytest.fixture(autouse=True)
def every_fit_is_quick(monkeypatch):
    """A ladder pauses after a slow fit, so a busy machine would leave a test with stale ratings."""
    monkeypatch.setattr("arena.ladder.rating._QUICK_FIT_SECONDS", math.inf)


@pytest.fixture
def worker():
    return Worker()


@pytest.fixture
def house(league):
    return {bot.name: bot for bot in league.bots.filter(owner=None)}


@pytest.fixture
def ana():
    return Person("ana")


@pytest.fixture
def boris():
    return Person("boris")


@pytest.fixture
def teacher():
    return Person("teacher", organiser=True)
