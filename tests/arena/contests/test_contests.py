"""A contest's page, logo, announcements, terms and approval."""

import csv
import io
from xml.etree import ElementTree

import pytest
from allauth.account.models import EmailAddress
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from arena.bots.models import StoredProgram
from arena.contests.models import Acceptance, Application
from arena.leagues.mail import send_notices
from arena.leagues.models import Notice
from arena.tournaments.models import Tournament
from tests.arena.helpers.forms_on_pages import form_with
from tests.arena.helpers.pictures import picture
from tests.arena.helpers.results import made_up_version
from tests.arena.tournaments.cups import Cup, later

LEAGUE = "/leagues/basic/"
ATOM = "{http://www.w3.org/2005/Atom}"


def set_page(organiser, contest="leagues/basic", **fields):
    changed = organiser.send("patch", f"{contest}/page/", **fields)
    assert changed.status_code == 200, changed.text
    return changed.json()


def send_logo(organiser, content):
    form = form_with(organiser.browser, f"{LEAGUE}page/", "text")
    return form.send(organiser.browser, text="Kept", logo=SimpleUploadedFile("logo.png", content))


def enter(person, address, **fields):
    return form_with(person.browser, address, "terms_hash").send(person.browser, **fields)


def answer(organiser, contest, **fields):
    application = Application.objects.latest("pk").pk
    return organiser.send("post", f"{contest}/applications/{application}/decide/", **fields)


def test_markdown_is_previewed_and_shown_and_can_run_nothing(teacher, client):
    text = "# Prizes\n\n<script>a()</script> [go](javascript:a()) ![x](https://example.test/x.png) **Gold**"
    cup = Cup(teacher, starts_at=later(days=1))
    for contest in ("leagues/basic", f"tournaments/{cup.id}"):
        set_page(teacher, contest, text=text)
    preview = teacher.browser.post("/preview/?field=terms", {"terms": text}).text.strip()
    assert all(part in preview for part in ("<h2>Prizes</h2>", "<strong>Gold</strong>", "&lt;script&gt;"))
    assert not any(part in preview for part in ("<script", "<img", 'href="javascript'))
    assert all(preview in client.get(page).text for page in (f"{LEAGUE}about/", f"/tournaments/{cup.id}/"))
    assert "maximum is 20000" in teacher.send("patch", "leagues/basic/page/", text="x" * 20_001).text


def test_a_stale_form_keeps_what_was_written_meanwhile(teacher):
    set_page(teacher, text="One\nTwo")
    stale = form_with(teacher.browser, f"{LEAGUE}page/", "text")
    set_page(teacher, text="Newer")
    stale.send(teacher.browser, text="One\r\nTwo", terms="Play fair.")
    page = set_page(teacher)
    assert (page["text"], page["terms"]) == ("Newer", "Play fair.")


@pytest.mark.parametrize(
    ("sent", "size", "pixel"),
    [
        (picture((1000, 500)) + b"<script>a()</script>", (320, 160), (255, 0, 0, 255)),
        (picture(kind="GIF", comment=b"<script>"), (40, 40), (255, 0, 0, 255)),
        (picture(kind="WEBP", mode="RGBA", colour=(0, 0, 0, 0), lossless=True), (40, 40), (0, 0, 0, 0)),
        (picture(kind="JPEG", mode="CMYK", colour=(0, 0, 0, 0)), (40, 40), (255, 255, 255, 255)),
        (picture(mode="I;16", colour=257 * 100), (40, 40), (100, 100, 100, 255)),
    ],
    ids=["png with a tail", "gif with a comment", "clear webp", "cmyk jpeg", "16 bits"],
)
def test_a_logo_is_saved_again_as_its_pixels_alone(teacher, client, sent, size, pixel):
    assert send_logo(teacher, sent).status_code == 302
    address = set_page(teacher)["logo_url"]
    served = client.get(address)
    logo = Image.open(io.BytesIO(served.content))
    assert (served["Content-Type"], logo.size, logo.getpixel((5, 5))) == ("image/png", size, pixel)
    assert b"script" not in served.content
    assert address in client.get(LEAGUE).text
    assert set_page(teacher, logo=None)["logo_url"] == ""


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (b'<svg xmlns="http://www.w3.org/2000/svg" onload="a()"/>', "not a whole PNG"),
        (picture((300, 300))[:100], "not a whole PNG"),
        (picture(kind="TIFF"), "not a whole PNG"),
        (picture((5000, 10), mode="1", colour=0), "4096 pixels"),
        (b"GIF89a\xff\xff\xff\xff\0\0\0,\0\0\0\0\xff\xff\xff\xff\0\2", "4096 pixels"),
        (bytes(6 << 20), "5 MiB"),
    ],
    ids=["svg", "cut short", "tiff", "wide", "huge by its header", "large file"],
)
def test_a_bad_logo_is_refused_with_its_cause_and_the_text_stays_in_the_form(teacher, sent, cause):
    refused = send_logo(teacher, sent)
    assert (refused.status_code, cause in refused.text, "Kept" in refused.text) == (400, True, True)


def test_an_announcement_reaches_members_on_the_site_by_mail_and_in_the_feed(
    teacher, ana, boris, client, settings
):
    settings.SENDS_EMAIL = True
    league = teacher.new_league(is_public=False)
    here = f"/leagues/{league.slug}/announcements/"
    ana.join(league)
    EmailAddress.objects.create(user=ana.user, email="ana@example.test", verified=True, primary=True)
    form_with(teacher.browser, here, "title").send(
        teacher.browser, title="<Final>", text="It is **100%** on."
    )
    assert ["&lt;Final&gt;" in each.browser.get("/").text for each in (ana, boris)] == [True, False]
    send_notices()
    assert [(each.to, "It is **100%** on." in each.body) for each in mail.outbox] == [
        (["ana@example.test"], True)
    ]

    feed = ana.browser.get(here).text.split('atom+xml" href="')[1].split('"')[0]
    [entry] = ElementTree.fromstring(client.get(feed).content).iter(f"{ATOM}entry")
    assert entry.findtext(f"{ATOM}title") == "<Final>"
    assert "<strong>100%</strong>" in entry.findtext(f"{ATOM}summary")
    assert client.get(feed.partition("?")[0]).status_code == 404

    address = entry.findtext(f"{ATOM}id")
    form_with(teacher.browser, address, "title").send(teacher.browser, title="Semifinal")
    assert "Announcement: Semifinal" in ana.browser.get("/").text
    teacher.browser.post(address, {"delete": "yes"})
    assert b"<entry>" not in client.get(feed).content
    assert not Notice.objects.exists()
    league.memberships.filter(user=ana.user).delete()
    assert client.get(feed).status_code == 404


def test_a_tournaments_announcement_goes_to_its_entrants_and_their_teams(teacher, ana, boris, league):
    bot = made_up_version(league, ana.user, "mine").bot
    for person in (ana, boris):
        person.join(league)
    route = f"tournaments/{Cup(teacher, [bot], starts_at=later(days=1)).id}/announcements/"
    teacher.send("post", route, title="One")
    bot.teammates.add(boris.user)
    teacher.send("post", route, title="Two")
    told = Notice.objects.filter(path__contains="announcements").values_list("user__username", flat=True)
    assert sorted(told) == ["ana", "ana", "boris"]
    assert [teacher.send("post", route, title="More").status_code for _ in range(19)] == [201] * 18 + [429]


def test_a_leagues_terms_come_before_any_upload_and_are_recorded_as_they_stood(teacher, ana, league, worker):
    set_page(teacher, terms="Play fair.")
    stored = StoredProgram.objects.count()
    assert f"{LEAGUE}entry/" in ana.upload().json()["detail"]
    assert StoredProgram.objects.count() == stored
    assert "required" in enter(ana, f"{LEAGUE}entry/").text
    assert enter(ana, f"{LEAGUE}entry/", accept="on").status_code == 302
    assert [each.upload().status_code for each in (ana, teacher)] == [201, 201]

    set_page(teacher, terms="Second")
    assert ana.upload().status_code == 400
    stale = form_with(ana.browser, f"{LEAGUE}entry/", "terms_hash")
    current = set_page(teacher, terms="=Third")["terms_hash"]
    assert "The terms have changed" in stale.send(ana.browser, accept="on").text
    assert ana.send("post", "leagues/basic/entry/", accept=current).json() == {"admitted": True}
    rows = list(csv.reader(io.StringIO(teacher.browser.get(f"{LEAGUE}accepted-terms.csv").text)))[1:]
    assert [(row[0], *row[2:]) for row in rows] == [
        ("ana", "False", "Play fair."),
        ("ana", "True", "'=Third"),
    ]
    assert rows[0][1] == Acceptance.objects.earliest("pk").at.isoformat(timespec="seconds")


def test_an_invitation_to_a_league_that_needs_approval_shows_nothing_until_it_is_given(teacher, ana, boris):
    league = teacher.new_league(is_public=False)
    contest, door = f"leagues/{league.slug}", f"{league.invitation_path}entry/"
    set_page(teacher, contest, needs_approval=True)
    assert door in ana.browser.get(league.invitation_path).text
    assert "approval" in ana.send("post", "leagues/join/", invitation=league.invitation).json()["detail"]
    for person in (boris, ana):
        enter(person, door, message="From class III-2")
    assert "waits for the organisers" in ana.browser.get(door).text
    assert Notice.objects.filter(user=teacher.user).count() == 1

    answer(teacher, contest, approve=False, reason="Who are you?")
    assert "declined. Who are you?" in ana.browser.get(door).text
    assert "Only they can change that" in ana.browser.post(door).text
    assert ana.browser.get(league.get_absolute_url()).status_code == 404
    assert answer(teacher, contest, approve=True).json()["state"] == "approved"
    assert "has been approved" in ana.browser.get(league.get_absolute_url()).text
    assert boris.browser.get(league.get_absolute_url()).status_code == 404

    league.memberships.filter(user=ana.user).delete()
    enter(ana, door)
    assert not league.memberships.filter(user=ana.user).exists(), "someone who was removed applies again"


def test_a_tournament_takes_a_bot_once_its_terms_are_accepted_and_it_is_approved(teacher, ana, league):
    first, second = (made_up_version(league, ana.user, name).bot for name in ("first", "second"))
    cup = Cup(teacher, starts_at=later(days=1))
    contest = f"tournaments/{cup.id}"
    accept = set_page(teacher, contest, terms="Be there.", needs_approval=True)["terms_hash"]
    assert "accept the terms" in ana.send("post", f"{contest}/entries/", bot=first.pk).text
    enter(ana, f"/{contest}/entry/", bot=first.pk, accept="on")
    assert "approval" in ana.send("post", f"{contest}/entries/", bot=first.pk).text
    assert "limited to 1" in ana.send("post", f"{contest}/entry/", bot=second.pk, accept=accept).text
    assert not cup.row.entries.exists()
    assert [answer(teacher, contest, approve=True).status_code for _ in range(2)] == [200, 200]
    assert [each.bot for each in cup.row.entries.all()] == [first]
    assert "Remove the member or the entry" in answer(teacher, contest, approve=False).text


def test_the_next_date_of_a_series_has_the_same_page(teacher):
    cup = Cup(teacher, starts_at=later(days=1), repeat="weekly")
    set_page(teacher, f"tournaments/{cup.id}", text="Every Monday", terms="Be there.")
    cup.act("cancel")
    following = set_page(teacher, f"tournaments/{Tournament.objects.get(status='scheduled').pk}")
    assert (following["text"], following["terms"]) == ("Every Monday", "Be there.")
