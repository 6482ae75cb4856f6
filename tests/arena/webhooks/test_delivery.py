"""Retries, rate limits and addresses. Every connection goes to a listener of the test's own, on loopback."""

import logging
import signal
import socket
import ssl
import threading
from datetime import timedelta

import pytest
import requests_hardened
from django.utils import timezone
from django.utils.http import http_date

from arena.leagues.models import League, Notice
from arena.webhooks import phrases, sending, tasks
from arena.webhooks.models import Delivery, Webhook
from tests.arena.conftest import Person
from tests.arena.helpers.browsing import press
from tests.arena.privacy.test_personal_data import unpacked
from tests.end_to_end.servers import make_certificate
from tests.webhook_receiver import REPLY_BODY, STALL, Receiver


def announce(organiser, title="News", league="basic", **fields):
    made = organiser.send("post", f"leagues/{league}/announcements/", title=title, **fields)
    assert made.status_code == 201, made.text


def deliveries(organiser, receiver):
    return organiser.send("get", f"{receiver.route}deliveries/").json()["results"][::-1]


def hasten_the_time_limit(receiver):
    """Lets the sender's alarm ring soon after its first request has arrived, however long that takes."""
    while not receiver.closing.wait(0.01):
        if receiver.requests:
            signal.setitimer(signal.ITIMER_REAL, min(signal.getitimer(signal.ITIMER_REAL)[0], 0.2))
            return


def test_a_failing_message_is_retried_under_one_id_with_growing_pauses_and_then_the_webhook_is_off(
    teacher, hook, deliver, caplog
):
    caplog.set_level(logging.INFO)
    with Receiver() as elsewhere:
        failing = hook("json", STALL, (307, {"Location": elsewhere.url}), usual=500)
        announce(teacher, "First")
        announce(teacher, "Second")
        outcomes = []
        threading.Thread(target=hasten_the_time_limit, args=[failing], daemon=True).start()
        deliver()
        for pause in tasks.PAUSES:
            outcomes.append(deliveries(teacher, failing)[0]["outcome"])
            deliver(seconds=pause.total_seconds() * 0.5)
            assert len(failing.requests) == len(outcomes), "tried again too early"
            deliver(seconds=pause.total_seconds() * 0.6)
        assert elsewhere.requests == []
    assert ("No answer came" in outcomes[0], "never followed" in outcomes[1]) == (True, True)
    assert len({(each.headers["webhook-id"], each.body) for each in failing.requests}) == 1
    assert [(each["state"], each["tries"]) for each in deliveries(teacher, failing)] == [
        ("failed", 9),
        ("failed", 0),
    ]
    assert set(Delivery.objects.values_list("body", flat=True)) == {""}

    told = Notice.objects.get(user=teacher.user)
    pages = [teacher.browser.get(path).text for path in (told.path, "/leagues/basic/manage/")]
    assert all("Its messages kept failing. The receiver answered with status 500." in each for each in pages)
    pages += [teacher.browser.get(f"/leagues/basic/{name}/").text for name in ("webhooks", "log")]
    exported = unpacked(teacher.browser.post("/accounts/export/").getvalue())
    assert "tables/webhooks.webhook.added_by.json" in exported
    for text in [*pages, caplog.text, str(exported), teacher.send("get", failing.route).text]:
        assert not any(
            each in text for each in ("secret-token", failing.made["secret"], REPLY_BODY.decode()[-9:])
        )

    announce(teacher, "While it is off")
    failing.usual = 200
    press(teacher.browser, teacher.browser.get(told.path), "Switch it on")
    announce(teacher, "Third")
    deliver()
    assert [each.json["data"]["text"] for each in failing.accepted] == ["Announcement: Third"]
    assert "kept failing" not in teacher.browser.get("/leagues/basic/manage/").text


@pytest.mark.parametrize(
    ("format", "answer", "seconds"),
    [
        ("slack", lambda: (429, {"Retry-After": "120"}), 120),
        ("json", lambda: (503, {"Retry-After": http_date(timezone.now().timestamp() + 600)}), 600),
        ("discord", lambda: (200, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "64.57"}), 65),
        ("json", lambda: (429, {"Retry-After": "inf"}), 24 * 3600),
    ],
)
def test_nothing_is_sent_before_the_time_that_the_receiver_names(
    teacher, hook, deliver, format, answer, seconds
):
    receiver = hook(format, answer())
    announce(teacher, "First")
    announce(teacher, "Second")
    deliver()
    deliver(seconds=seconds - 30)
    assert len(receiver.requests) == 1
    deliver(seconds=31)
    deliver(seconds=1)
    assert [b"First" in each.body for each in receiver.accepted] == [True, False]


def test_slack_gets_a_pause_of_a_second_after_each_message(hook):
    assert sending._wait(hook("slack").row(), {}) == timedelta(seconds=1)


def test_a_chat_that_is_gone_is_not_asked_again_and_a_refused_message_holds_up_no_other(
    teacher, hook, deliver
):
    gone, picky, refusing = hook("discord", 404), hook("discord", 400), hook("discord", usual=400)
    for number in range(6):
        announce(teacher, f"News {number}")
    deliver()
    assert (len(gone.requests), gone.row().is_enabled) == (1, False)
    assert (len(picky.accepted), picky.row().is_enabled) == (5, True)
    assert (len(refusing.requests), refusing.row().is_enabled) == (tasks.MAX_REFUSALS, False)


def test_a_test_goes_first_and_when_it_passes_the_waiting_messages_follow(teacher, hook, deliver):
    receiver = hook("json", 500, 500)
    announce(teacher, "Kept")
    announce(teacher, "Taken back")
    deliver()
    deliver(seconds=6)

    teacher.browser.post(f"/leagues/basic/announcements/{newest_announcement(teacher)}/", {"delete": "yes"})
    for _twice in range(2):
        assert teacher.send("post", f"{receiver.route}test/").status_code == 202
    deliver()
    assert [each.json["type"] for each in receiver.accepted] == ["test", "announcement"]
    assert [each["state"] for each in deliveries(teacher, receiver)] == ["delivered", "failed", "delivered"]


def test_a_message_that_has_not_left_follows_its_announcements_correction(teacher, hook, deliver):
    receiver = hook("json", 500)
    announce(teacher, "Prizes", text="Ana Petrović has 35 points.")
    deliver()
    page = teacher.browser.get(f"/leagues/basic/announcements/{newest_announcement(teacher)}/")
    press(teacher.browser, page, "Save", text="See the gradebook.")
    deliver(seconds=6)
    assert [each.json["data"]["details"] for each in receiver.accepted] == [["See the gradebook."]]
    assert len({each.headers["webhook-id"] for each in receiver.requests}) == 1


def newest_announcement(organiser):
    return organiser.send("get", "leagues/basic/announcements/").json()["results"][0]["id"]


def test_addresses_that_are_plainly_private_or_malformed_are_refused_without_a_look_up(teacher, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a name was resolved"))
    causes = {
        "private network": [
            *(
                f"https://{host}/x"
                for host in ("127.0.0.1:8000", "10.1.2.3", "192.168.0.9", "169.254.7.7", "0.0.0.0")
            ),
            *(
                f"https://{host}/x"
                for host in ("[::1]", "[::ffff:10.0.0.1]", "[fd00::1]", "100.64.0.1", "224.0.0.1")
            ),
            *(f"https://{host}/x" for host in ("localhost", "a.LOCALHOST.", "redis", "2130706433", "127.1")),
        ],
        "so that messages are encrypted": ["http://example.test/x"],
        "whole address": [
            *("example.test", "ftp://example.test/", "https://", "https://[x", "https://example.test:99999/"),
            *("https://u:p@example.test/", "https://a.test\\@b.test/", "https://example.test/a\nb"),
        ],
    }
    for cause, urls in causes.items():
        for url in urls:
            answer = teacher.send("post", "leagues/basic/webhooks/", url=url, events=["announcement"])
            assert (answer.status_code, cause in answer.json()["detail"]) == (400, True), url
    assert not Webhook.objects.exists()


def test_the_address_that_a_name_leads_to_is_checked_at_each_try(
    teacher, deliver, settings, monkeypatch, caplog
):
    with Receiver() as own:
        found = [(socket.AF_INET, socket.SOCK_STREAM, 6, "", own.server_address)]
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)  # every name leads to it
        monkeypatch.setenv("HTTP_PROXY", own.url)
        settings.WEBHOOK_HOSTS = ["relay.example.test"]
        given = {"url": f"http://relay.example.test:{own.server_port}/x", "events": ["announcement"]}
        assert teacher.send("post", "leagues/basic/webhooks/", **given).status_code == 201
        announce(teacher)
        deliver()
        assert [each.path for each in own.accepted] == ["/x"]

        settings.WEBHOOK_HOSTS = ["other.example.test"]
        announce(teacher)
        deliver()
        assert len(own.requests) == 1
    assert Delivery.objects.first().outcome["code"] == "webhook_private_address"
    assert "relay" not in caplog.text


@pytest.mark.parametrize(("name", "is_sent"), [("hooks.example.test", True), ("other.example.test", False)])
def test_a_name_is_looked_up_once_and_the_certificate_must_be_for_it(
    teacher, deliver, monkeypatch, tmp_path, name, is_sent
):
    def look_up(host, *_, **__):
        asked.append(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", own.server_address)]

    def with_loopback(**options):
        return usual_config(**options | {"ip_filter_allow_loopback_ips": True})

    make_certificate(tmp_path, "hooks.example.test")
    tls, asked, usual_config = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), [], requests_hardened.Config
    tls.load_cert_chain(tmp_path / "fullchain.pem", tmp_path / "key.pem")
    with Receiver(tls=tls) as own:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "fullchain.pem"))
        monkeypatch.setattr(socket, "getaddrinfo", look_up)
        monkeypatch.setattr(requests_hardened, "Config", with_loopback)
        given = {"url": f"https://{name}:{own.server_port}/x", "events": ["announcement"]}
        assert teacher.send("post", "leagues/basic/webhooks/", **given).status_code == 201
        announce(teacher)
        deliver()
    assert asked == [name, "127.0.0.1"]
    assert [each.headers["Host"] for each in own.requests] == [f"{name}:{own.server_port}"] * is_sent
    assert (Delivery.objects.get().outcome["code"] == phrases.TLS_FAILED.code) != is_sent


def test_an_organiser_pastes_an_address_and_sends_a_test(teacher, deliver, settings):
    settings.WEBHOOK_HOSTS = ["127.0.0.1"]
    league = teacher.new_league(is_public=False)
    here, browser = f"/leagues/{league.slug}/webhooks/", teacher.browser
    assert "takes its results out of it" in browser.get(here).text
    with Receiver() as receiver:
        made = press(
            browser, browser.get(here), "Add it and send a test", url=receiver.url, language="sr-latn"
        )
        assert ['id="secret"' in browser.get(made.url).text for _ in range(2)] == [True, False]
        deliver()
        [test] = receiver.accepted
        assert "already" in press(browser, browser.get(here), "Add it", url=receiver.url).text
    assert test.json["data"]["text"].startswith("Ovo je probna poruka.")
    assert test.json["data"]["url"] == f"http://testserver/leagues/{league.slug}/"
    assert '<span class="good">delivered' in browser.get(made.url).text

    stale = browser.get(made.url)
    press(browser, browser.get(made.url), "Save", events=["announcement"])
    press(browser, stale, "Save", name="Club")
    assert league.webhooks.values_list("name", "events").get() == ("Club", ["announcement"])
    for url in ("https://discord.com/api/webhooks/1/x", "https://hooks.slack.com/services/x"):
        press(browser, browser.get(here), "Add it", url=url)  # nothing is queued for these
    assert [each.format for each in league.webhooks.all()] == ["json", "discord", "slack"]


def test_nothing_leaves_a_copy_a_rehearsal_or_a_private_league_whose_webhook_has_lost_its_organiser(
    teacher, hook, deliver
):
    league, colleague = teacher.new_league(is_public=False), Person("colleague")
    colleague.join(league)
    league.memberships.update(is_organiser=True)
    theirs, own = hook(league=league.slug, by=colleague), hook(league=league.slug)
    assert "private" in own.made["warning"]
    member = league.memberships.get(user=colleague.user)
    teacher.send("delete", f"leagues/{league.slug}/members/{member.pk}/")
    announce(teacher, league=league.slug)
    deliver()
    assert (theirs.requests, theirs.row().is_enabled, len(own.requests)) == ([], False, 1)

    copy = teacher.send("post", f"leagues/{league.slug}/copy/", name="Next").json()["slug"]
    assert teacher.send("get", f"leagues/{copy}/webhooks/").json()["results"] == []
    League.objects.filter(pk=league.pk).update(is_rehearsal=True)
    announce(teacher, league=league.slug)
    deliver()
    refused = teacher.send(
        "post", f"leagues/{league.slug}/webhooks/", url=f"{own.url}2", events=["announcement"]
    )
    assert (len(own.requests), "rehearsal" in refused.text) == (1, True)
