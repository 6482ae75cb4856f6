"""Which notices are mailed, the daily digest, and unsubscribing, through a real mail server."""

from urllib.parse import urlsplit

import pytest
from allauth.account.models import EmailAddress
from django.test import Client

from arena.ladder.news.telling import FIRM, OVERTAKEN
from arena.leagues.mail import send_notices
from arena.leagues.models import League, Notice
from arena.leagues.notices import GENERAL, notify
from arena.translation.phrases import PLAIN_TEXT
from tests.arena.accounts.test_mail import inbox  # noqa: F401
from tests.arena.helpers.browsing import press
from tests.arena.tournaments.conftest import wait  # noqa: F401


@pytest.fixture
def tell(ana, league):
    EmailAddress.objects.create(user=ana.user, email="ana@example.test", verified=True, primary=True)

    def tell(text, kind=FIRM, where=league):
        notify(where, [ana.user.pk], PLAIN_TEXT(text=text), title="mine", path="/bots/1/", kind=kind)

    return tell


@pytest.fixture
def mail_after(inbox, wait):  # noqa: F811
    """Lets time pass, and returns the first word of each notice in each new mail."""

    def run(**span):
        before = len(inbox)
        wait(down=True, **span)
        for _twice in range(2):
            send_notices()
        return [
            [word for word in each.get_content().split() if word.startswith("#")] for each in inbox[before:]
        ]

    return run


def test_news_comes_in_at_most_one_digest_a_day_and_what_is_urgent_at_once(tell, mail_after, teacher, ana):
    rehearsal = teacher.new_league()
    League.objects.filter(pk=rehearsal.pk).update(is_rehearsal=True)
    for text, kind in (("#1", FIRM), ("#urgent", GENERAL), ("#2", OVERTAKEN)):
        tell(text, kind)
        tell("#rehearsed", kind, rehearsal)
    assert (mail_after(), mail_after(minutes=61)) == ([["#urgent"]], [["#1", "#2"]])
    tell("#read")
    Notice.objects.update(read=True)
    tell("#3")
    assert (mail_after(), mail_after(hours=23)) == ([], [])
    ana.send("patch", "notices/choices/", digest_only=True)
    tell("#4", GENERAL)
    assert (mail_after(), mail_after(hours=1), mail_after(hours=25)) == ([], [["#3", "#4"]], [])


def test_one_click_stops_that_mail_and_a_look_at_the_link_does_not(tell, mail_after, inbox, ana):  # noqa: F811
    tell("#1")
    mail_after()
    mail_after(hours=1)
    [digest], program = inbox, Client(enforce_csrf_checks=True)
    link = digest["List-Unsubscribe"].strip(" <>")
    assert (digest["List-Unsubscribe-Post"], link in digest.get_content()) == (
        "List-Unsubscribe=One-Click",
        True,
    )
    stale, path = ana.browser.get("/accounts/notices/"), urlsplit(link).path
    assert "Stop this mail" in program.get(path).text
    assert all(ana.send("get", "notices/choices/").json()["mailed"].values())
    assert program.post(path.replace(".digest.", ".general.")).status_code == 404
    assert program.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200

    press(ana.browser, stale, "Save", **{"shown-overtaken": []})
    for text, kind in (("#2", FIRM), ("#muted", OVERTAKEN), ("#urgent", GENERAL)):
        tell(text, kind)
    assert (mail_after(), mail_after(hours=25)) == ([["#urgent"]], [])
    assert [each["text"] for each in ana.send("get", "notices/").json()["results"]] == ["#urgent", "#2", "#1"]
    program.post(urlsplit(inbox[-1]["List-Unsubscribe"].strip(" <>")).path)
    tell("#urgent", GENERAL)
    assert mail_after() == []
    assert "The kinds are" in ana.send("patch", "notices/choices/", shown={"general": False}).text
