"""Every form is harmless to send twice, and asks first if it can't be undone."""

import re
import time
from pathlib import Path

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import resolve

import arena
from arena.accounts import services
from arena.accounts.models import User
from arena.leagues.models import League
from tests.arena.helpers.forms_on_pages import form_with, forms_in
from tests.arena.jobs.test_jobs import at_once, later
from tests.arena.whole_site.test_access import TABLE, scene  # noqa: F401

BOOKKEEPING = ("web_sentform", "accounts_attempts", "django_session", '"cache"')
TYPED = {"name": ["Typed"], "starts_at": ["2099-01-01T12:00"], "text": ["pass"], "games": ["8"]}
CONTEST_ACTS = ("page", "entry", "announcement", "applications approve", "applications decline")
# The route, and the button or act where it has several. Any other must ask first.
CAN_BE_UNDONE = {
    *(
        "account",
        "switch-language language",
        "dismiss-notices",
        "dismiss-notices all",
        "join-team",
        "play",
        "retry",
    ),
    *("upload", "upload-version", "activate", "change-bot", "change-bot retired", "friendly", "workbench"),
    *("new-league", "league-settings", "test-quota", "play-again", "analysis"),
    *("league-switch leaderboard_hidden", "league-switch uploads_frozen"),
    *("league-switch assistant", "assist"),
    *("league-years", "archive-league archived", "likeness", "make-reference reference", "reference-bots"),
    *("new-milestone", "edit-milestone", "gradebook", "roster-preview import", "enrol"),
    *("marks-act change", "marks-preview import", "league-platform update", "rehearsal"),
    *("league-platform auditor", "league-platform not_auditor"),
    "rehearsal advance",  # a made-up class, on a button that says what it does
    *(f"milestone-student {act}" for act in ("extend", "override", "regrade")),
    *("my-milestone pin", "my-milestone practise"),
    *("new-tournament", "edit-tournament"),
    *(f"{kind}-{act}" for kind in ("league", "tournament") for act in CONTEST_ACTS),
    "version-note",
    *("notice-choices", "unsubscribe", "tournament-seeding", "tournament-act categories"),
    *("webhooks", "webhooks test", "webhook", "webhook-act test", "webhook-act off"),
    *("play-daily", "play-evening", "table-invitation seat"),
    *("table-act bot", "table-act rematch", "new-evening", "edit-evening", "evening-act strike"),
    *(f"tournament-act {act}" for act in ("enter", "pause", "pin", "rerun")),
    *("series-act move", "series-act points", "stage-act next", "stage-act round"),
    *("series-act restore", "stage-act unattended"),
    "tournament-act reveal",  # a presenter's one click, on a button that names its round
}


def writes(send):
    with CaptureQueriesContext(connection) as queries:
        answer = send()
    changes = [each["sql"][:80] for each in queries if each["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    return answer, [sql for sql in changes if not any(table in sql for table in BOOKKEEPING)]


def every_button(scene):  # noqa: F811
    pages = [
        row[0].format(**scene.names)[4:]
        for row in TABLE
        if row[0].startswith("GET") and "/api/" not in row[0]
    ]
    seen = set()
    for role in ("organiser", "owner"):
        for page in map(scene.browsers[role].get, pages):
            for form in forms_in(page) if page["Content-Type"].startswith("text/html") else []:
                for button in form.buttons:
                    fields = {
                        name: values for name, values in TYPED.items() if form.fields.get(name, [""]) == [""]
                    }
                    fields = form.fields | fields | button
                    route = resolve(form.action.partition("?")[0]).url_name
                    name = " ".join([route, *fields.get("act", button)])
                    if name not in seen:
                        seen.add(name)
                        yield name, scene.browsers[role], form.action, fields


@pytest.mark.parametrize("scene", ["public"], indirect=True)
@pytest.mark.slow
def test_every_form_acts_once_and_asks_first_unless_it_can_be_undone(scene):  # noqa: F811
    acted, asked, repeated = set(), set(), {}
    for name, browser, action, fields in list(every_button(scene)):
        cookies = {key: morsel.value for key, morsel in browser.cookies.items()}
        with transaction.atomic():
            answer, changes = writes(lambda: browser.post(action, fields))  # noqa: B023
            if "web/confirm.html" in [template.name for template in answer.templates]:
                assert changes == [], name
                asked.add(name)
                fields = next(each.fields for each in forms_in(answer) if each.action == action)  # noqa: PLW2901
                answer, changes = writes(lambda: browser.post(action, fields))  # noqa: B023
            if changes:
                acted.add(name)
            if again := writes(lambda: browser.post(action, fields))[1]:  # noqa: B023
                repeated[name] = again
            transaction.set_rollback(True)
        browser.cookies.clear()
        browser.cookies.load(cookies)
    assert set(repeated) == {"switch-language language"}, "it only stores the same language again"
    assert not (unlisted := sorted(acted - asked - CAN_BE_UNDONE)), f"These must ask first: {unlisted}"
    assert {"revoke-token", "leave-table"} <= asked & acted


def test_every_form_that_posts_carries_the_token_by_which_a_repeat_is_known():
    forms = [
        (path.name, form)
        for path in Path(arena.__path__[0]).rglob("*.html")
        for form in re.findall(r'<form[^>]*method="post".*?</form>', path.read_text(), re.DOTALL)
    ]
    assert len(forms) > 30
    to_a_learning_platform = {"post_answer.html", "open_window.html"}
    without = {name for name, form in forms if not re.search("csrf_token|/back.html", form)}
    assert without == {"switch.html", *to_a_learning_platform}


@pytest.mark.django_db(transaction=True)
def test_two_clicks_at_the_same_moment_make_one_token_and_it_is_shown_once(ana, monkeypatch):
    issue = services.issue_token
    monkeypatch.setattr(services, "issue_token", lambda *given: time.sleep(0.3) or issue(*given))
    form = form_with(ana.browser, "/accounts/", "name")

    def click(number):
        browser = Client()
        browser.cookies.update(ana.browser.cookies)
        return form.send(browser, name="laptop").url

    assert at_once(click, 2) == ["/accounts/"] * 2
    assert ana.user.tokens.filter(name="laptop").count() == 1
    assert ['id="token"' in ana.browser.get("/accounts/").text for _ in range(2)] == [True, False]


def test_a_double_click_on_sign_up_signs_the_person_in_but_not_someone_who_saw_the_request():
    browser, password = Client(enforce_csrf_checks=True), "sedmica-i-trojka"
    form = form_with(browser, "/accounts/signup/", "username")
    form.fields |= {"username": "vera", "password1": password, "password2": password}
    first_click = Client(enforce_csrf_checks=True)
    first_click.cookies.update(browser.cookies)
    form.send(first_click)
    assert form.send(browser).url == "/bots/upload/"
    assert "<h1>vera</h1>" in browser.get("/accounts/").text
    assert not form.send(Client()).cookies
    assert User.objects.count() == 1


def test_a_form_sent_again_from_the_history_says_so_and_a_fresh_one_acts(teacher):
    form = form_with(teacher.browser, "/leagues/new/", "name")
    made = form.send(teacher.browser, name="Class")
    with later(minutes=5):
        assert form.send(teacher.browser, name="Class").url == made.url
    assert "nothing was done again" in teacher.browser.get(made.url).text
    assert League.objects.filter(name="Class").count() == 1
    form_with(teacher.browser, "/leagues/new/", "name").send(teacher.browser, name="Class")
    assert League.objects.filter(name="Class").count() == 2


def test_a_form_that_was_refused_can_be_sent_again(ana, monkeypatch):
    form = form_with(ana.browser, "/accounts/", "name")
    with monkeypatch.context() as patch:
        patch.setattr(services, "MAX_TOKENS", 1)
        form.send(ana.browser)
    form.send(ana.browser)
    assert ana.user.tokens.count() == 2


def test_the_api_names_the_fields_that_it_ignored(ana, teacher, house):
    bots = [house["greedy"].pk, house["random"].pk]
    assert "ignored_fields" not in ana.send("post", "matches/", bots=bots).json()
    made = ana.send("post", "matches/", bots=bots, pace=9, rated=True)
    assert (made.status_code, made.json()["ignored_fields"]) == (201, ["pace", "rated"])
    assert ana.upload(colour="red").json()["ignored_fields"] == ["colour"]
    assert ana.send("post", "tokens/", name="laptop", id=7).json()["ignored_fields"] == ["id"]
    assert teacher.send("post", "leagues/basic/invitation/", days=3).json()["ignored_fields"] == ["days"]


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("bots/", {"name": "mine", "text": "pass", "language": "\ud800"}),
        ("tournaments/", {"name": "Cup", "starts_at": "2099-01-01T12:00Z", "format": "\ud800"}),
        ("leagues/", {"name": "Class", "languages": ["\udfff"]}),
        ("tokens/", {"\ud800": 1}),
    ],
)
def test_half_a_surrogate_pair_is_refused_with_its_cause(teacher, route, body):
    answer = teacher.send("post", route, **body)
    assert (answer.status_code, "surrogate" in answer.json()["detail"]) == (400, True)
