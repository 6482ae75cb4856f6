import contextlib

import pytest

from arena.jobs.steps import Step
from arena.webhooks import queueing
from arena.webhooks.models import DeliveryAttempt, Webhook
from tests.arena.helpers.clock import stopped_clock  # noqa: F401
from tests.arena.tournaments.conftest import wait  # noqa: F401
from tests.webhook_receiver import Receiver


@pytest.fixture
def hook(teacher, settings):
    """Adds a webhook whose receiver is the test's own, and returns that receiver."""
    settings.WEBHOOK_HOSTS, settings.SITE_URL = ["127.0.0.1"], "https://arena.example.test"
    with contextlib.ExitStack() as stack:

        def add(format="json", *answers, usual=200, league="basic", by=teacher, **fields):
            receiver = stack.enter_context(Receiver(*answers, usual=usual))
            given = {"url": receiver.url, "format": format, "events": ["announcement"]} | fields
            made = by.send("post", f"leagues/{league}/webhooks/", **given)
            assert made.status_code == 201, made.text
            receiver.made, receiver.route = made.json(), f"leagues/{league}/webhooks/{made.json()['id']}/"
            receiver.row = lambda: Webhook.objects.get(pk=made.json()["id"])
            return receiver

        yield add


@pytest.fixture
def deliver(worker, wait):  # noqa: F811
    """Lets some time pass, and makes every try that is then due."""

    def run(**span):
        wait(**span)
        Step.for_each(queueing.webhooks_to_wake, queueing.wake_webhook).run()
        worker.do_all(DeliveryAttempt)

    return run
