"""Registers the site with the tests' learning platform, launches from it, and runs the exchanges."""

import functools
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.test import Client
from jwt.algorithms import RSAAlgorithm

from arena.grades import changes
from arena.jobs.steps import Step
from arena.lti import tasks
from arena.lti.models import Course, Exchange, SigningKey
from arena.lti.platforms import new_registration_secret
from arena.lti.protocol.keys import public_keys
from tests.learning_platform import INSTRUCTOR, LearningPlatform, Participant, key_pair

IN_A_WINDOW = {"Sec-Fetch-Dest": "document"}
queue_exchanges = Step.for_each(tasks.courses_due, tasks.queue_exchange).run
_read_key = functools.cache(RSAAlgorithm(RSAAlgorithm.SHA256).prepare_key)


@pytest.fixture
def platform(request, monkeypatch):
    """A registered platform. RSA keys are made and read once, or that would be most of a test's time."""
    monkeypatch.setattr(RSAAlgorithm, "prepare_key", lambda self, key: _read_key(key))
    # A test's transaction never commits.
    monkeypatch.setattr(changes, "transaction", SimpleNamespace(on_commit=lambda follow_up: follow_up()))
    private_pem, public_pem = key_pair("the site's")
    SigningKey.objects.create(pk=1, private_pem=private_pem, public_pem=public_pem)
    with LearningPlatform(getattr(request, "param", "moodle")) as site:
        register(site)
        yield site


def register(site):
    answer = Client().get(site.registration_url(f"/lti/register/{new_registration_secret()}/"))
    assert "The site is registered" in answer.text, answer.text
    site.people["lecturer"] = Participant("Mira Predavač", (INSTRUCTOR,))
    trust_the_present_key(site)


def trust_the_present_key(site):
    keys = public_keys(SigningKey.objects.get())
    site.tools_keys = lambda: keys


def signed_form(site, browser, subject, activity="league", frame="", **claims):
    """Goes as far as the form that the platform has the browser post."""
    sent = browser.get(f"{site.login_url(subject, activity)}&frame={frame}", headers=IN_A_WINDOW)
    return site.launch_form(dict(parse_qsl(urlsplit(sent.url).query)), **claims)


def launch(site, browser, subject, activity="league", frame="", **claims):
    return browser.post(
        "/lti/launch/", signed_form(site, browser, subject, activity, frame, **claims), follow=True
    )


def answer(browser, page, **fields):
    return browser.post(page.wsgi_request.path, fields, follow=True)


def link(site, person, subject, activity="league"):
    return answer(person.browser, launch(site, person.browser, subject, activity), act="link")


def connect(site, organiser, league):
    answer(organiser.browser, link(site, organiser, "lecturer"), activity=f"league-{league.pk}")
    return Course.objects.get(league=league)


def exchange(worker):
    """Does the exchanges that are due, as the tick and a worker would."""
    queue_exchanges()
    worker.do_all(Exchange)
    assert not Exchange.objects.exclude(status="finished").values_list("last_failure")
