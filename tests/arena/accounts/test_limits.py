"""What stands between the site and a flood."""

from collections import Counter
from datetime import timedelta

import pytest
from django.test import Client

from arena.accounts.limits import seconds_to_wait
from arena.accounts.models import User
from arena.bots.models import Check
from arena.bots.uploading import upload
from arena.leagues.models import League
from arena.matches.models import Match
from arena.matches.queueing import queue_friendly
from arena.web.refusal import TooMany
from tests.arena.accounts.test_accounts import PASSWORD, sign_up
from tests.arena.jobs.test_jobs import at_once, later
from tests.bots import FIRST_OPTION


def try_from(forwarded, path="/accounts/signup/", method="post"):
    return getattr(Client(), method)(path, headers={"X-Forwarded-For": forwarded}).status_code


@pytest.mark.parametrize("path", ["/accounts/signup/", "/accounts/login/"])
def test_an_address_that_tries_too_often_is_told_how_long_to_wait(client, settings, path):
    settings.CLASS_SIZE = 1
    answers = [client.post(path) for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert (client.put(path).status_code, client.get(path).status_code) == (429, 200)
    with later(seconds=int(answers[3]["Retry-After"])):
        assert client.post(path).status_code == 200


@pytest.mark.parametrize(
    ("proxies", "same", "other"),
    [
        (1, ["192.0.2.1", "10.0.0.1, 192.0.2.1", "junk,192.0.2.1:5000"], "192.0.2.1, 192.0.2.2"),
        (2, ["192.0.2.1, 10.0.0.1", "x, 192.0.2.1, 10.0.0.2", "::ffff:192.0.2.1, x"], "192.0.2.2, 10.0.0.1"),
        (1, ["2001:db8::1", "[2001:db8::2]:5000", "2001:db8::ffff:3"], "2001:db8:0:1::1"),
        (1, ["", "junk", "192.0.2.1, "], "192.0.2.1"),
    ],
)
def test_behind_proxies_the_limit_goes_by_the_address_that_they_saw(settings, proxies, same, other):
    settings.CLASS_SIZE, settings.PROXIES = 1, proxies
    assert [try_from(each) for each in [*same, same[0], other]] == [200, 200, 200, 429, 200]


def test_with_no_proxy_a_forwarded_address_is_not_believed(settings):
    settings.CLASS_SIZE = 1
    assert [try_from(f"192.0.2.{number}") for number in range(4)] == [200, 200, 200, 429]


def sign_in(browser, password, address="192.0.2.1", name="ana", **options):
    answer = browser.post(
        "/accounts/login/", {"login": name, "password": password}, REMOTE_ADDR=address, **options
    )
    if answer.status_code == 200:
        return "wait" if "Too many failed" in answer.text else "wrong"
    return {302: "in", 429: "wait"}[answer.status_code]


def test_ten_wrong_passwords_stop_their_sender_and_not_the_owner_at_the_same_address():
    sign_up(Client(), "ana")
    guesser = Client()
    assert [sign_in(guesser, "guess") for _ in range(40)] == ["wrong"] * 10 + ["wait"] * 30
    assert (sign_in(guesser, PASSWORD), sign_in(Client(), PASSWORD)) == ("wait", "in")
    with later(minutes=5):
        assert sign_in(guesser, "guess") == "wrong"


def test_a_guesser_who_drops_cookies_is_stopped_by_address_and_the_owners_browser_still_gets_in(settings):
    settings.CLASS_SIZE, own, boris = 11, Client(), Client()
    for browser, name in ((own, "ana"), (boris, "boris")):
        sign_up(browser, name)
        browser.post("/accounts/logout/")
    tries = [
        sign_in(Client(), "guess", name="ANA", headers={"Host": f"localhost:{n + 1}"}) for n in range(35)
    ]
    assert tries == ["wrong"] * 30 + ["wait"] * 5
    assert [sign_in(each, PASSWORD) for each in (Client(), boris, own)] == ["wait", "wait", "in"]
    assert sign_in(Client(), PASSWORD, "192.0.2.2") == "in"


def test_guesses_from_many_addresses_leave_each_one_try(monkeypatch):
    monkeypatch.setattr("arena.accounts.password_guesses.MAX_GUESSES_PER_NAME", 2)
    sign_up(Client(), "ana")
    tries = [sign_in(Client(), "guess", f"192.0.2.{n}") for n in (1, 2, 3, 3, 4, 4)]
    assert tries == ["wrong", "wrong", "wrong", "wait", "wrong", "wait"]
    assert [sign_in(Client(), PASSWORD, "192.0.2.5") for _ in range(2)] == ["in", "in"]


def test_a_huge_request_is_refused_unread(client):
    assert client.post("/accounts/login/", CONTENT_LENGTH=str(200 << 20)).status_code == 413


def test_a_bots_files_and_logs_are_served_as_text_or_downloads(ana, worker, house):
    markup = "<script>alert(1)</script>"
    bot = worker.ready(ana, f"print({markup!r})\n{FIRST_OPTION}")
    match = ana.match(bot, house["random"]).json()["id"]
    worker.play_all()
    for path in (f"/bots/{bot.pk}/versions/1/source/", f"/matches/{match}/logs/0/"):
        page = ana.browser.get(path)
        assert markup not in page.text
        assert "alert(1)" in page.text
        assert "default-src 'self'" in page["Content-Security-Policy"]
        assert "unsafe" not in page["Content-Security-Policy"]
    for path in (f"bots/{bot.pk}/versions/1/source/", f"matches/{match}/record/"):
        download = ana.api.get(f"/api/v1/{path}")
        assert download["Content-Disposition"].startswith("attachment")
        assert "sandbox" in download["Content-Security-Policy"]
    log = ana.api.get(f"/api/v1/matches/{match}/logs/", headers={"Accept": "text/html, */*"})
    assert (log["Content-Type"], log["X-Content-Type-Options"]) == ("application/json", "nosniff")


def allowed(action):
    try:
        return bool(action())
    except TooMany:
        return False


@pytest.mark.django_db(transaction=True)
class TestAtTheSameMoment:
    @pytest.mark.slow
    def test_a_class_of_100_behind_one_address_signs_up(self):
        def ten_pupils(row):
            return [sign_up(Client(), f"pupil{row}-{seat}").status_code for seat in range(10)]

        assert Counter(status for row in at_once(ten_pupils, 10) for status in row) == {302: 100}
        assert User.objects.count() == 100

    def test_no_attempt_goes_uncounted(self):
        assert at_once(lambda _: seconds_to_wait("key", 5, timedelta(minutes=1)), 12).count(0) == 5

    def test_uploads_stay_within_their_quota(self, ana, league):
        League.objects.update(uploads_an_hour=2)
        at_once(lambda n: allowed(lambda: upload(ana.user, league, f"b{n}", "bot.py", b"print(%d)" % n)), 8)
        assert Check.objects.count() == 2

    def test_friendly_matches_stay_within_their_quota(self, ana, league):
        League.objects.update(friendlies_an_hour=2)
        bots = list(league.bots.select_related("league", "active_version")[:2])
        at_once(lambda _: allowed(lambda: queue_friendly(ana.user, bots)), 8)
        assert Match.objects.count() == 2
