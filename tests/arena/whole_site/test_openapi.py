import re
from io import StringIO

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.db import connection, transaction
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from arena.accounts.services import issue_token
from arena.grades.models import ClosingRun
from arena.matches.models import Batch
from tests.arena.evenings.evenings import Night
from tests.arena.helpers.results import finish, rated_match, refit_stale_ladders
from tests.arena.play.tables import made_up_table
from tests.arena.tournaments.cups import Cup, later


def test_the_description_is_valid_and_complete():
    schema = StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=schema)
    assert "/api/v1/leagues/{slug}/closing-runs/:" in schema.getvalue()


@pytest.fixture
def application(monkeypatch):
    """It keeps the test's transaction open across requests."""
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    return WSGIHandler()


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(application, teacher, league, house, worker):
    bot = worker.ready(teacher)
    match = rated_match(bot.active_version, house["greedy"].active_version)
    finish(match, 5)
    refit_stale_ladders()
    ids = {
        "bots": bot.pk,
        "matches": match.pk,
        "members": league.memberships.get().pk,
        "tokens": teacher.user.tokens.get().pk,
        "tournaments": Cup(teacher, [bot], starts_at=later(days=1)).id,
        "evenings": Night(teacher).id,
        "tables": made_up_table(league, [teacher.user, house["greedy"].active_version]).pk,
        "closing-runs": ClosingRun.objects.create(
            batch=Batch.objects.create(league=league, kind="closing"), league=league, games_each=0
        ).pk,
    }
    headers, succeeded = {"Authorization": f"Token {issue_token(teacher.user)[1]}"}, set()
    operations = [
        each.ok()
        for each in schemathesis.openapi.from_wsgi("/api/v1/schema/", application).get_all_operations()
    ]

    def try_out(operation):
        noun = re.search(r"([\w-]+)/{id}", operation.path)
        real = {
            "slug": "basic",
            "number": "1",
            "tournament": ids["tournaments"],
            "bot": bot.pk,
            "id": noun and ids.get(noun[1], 1),
        }

        @settings(max_examples=12, phases=[Phase.generate])
        @given(
            st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode),
            st.integers(0, 3),
        )
        def fuzz(case, mostly):
            if mostly:  # made-up ids would seldom get past a 404
                case.path_parameters = {
                    name: real.get(name, value) for name, value in case.path_parameters.items()
                }
            with transaction.atomic():
                response = case.call(headers=headers)
                transaction.set_rollback(True)
            assert response.status_code < 500, case.as_curl_command()
            if response.status_code < 300:
                succeeded.add(case.operation.label)

        fuzz()

    for operation in operations:
        try_out(operation)
    assert len(succeeded) > len(operations) / 2
