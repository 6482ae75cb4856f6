"""Addresses and forgotten passwords, through a real SMTP server."""

import re
import socket

import pytest
from allauth.account.models import EmailAddress
from django.test import Client
from django.utils import timezone

from arena.accounts.mail import confirmed_addresses
from arena.leagues.mail import send_notices
from arena.leagues.models import Notice
from arena.roster.invitations import send_links
from arena.translation.phrases import PLAIN_TEXT
from tests.arena.grades.terms import send_class_list
from tests.mail_server import mail_server

ADDRESS = "ana@example.test"


@pytest.fixture
def inbox(settings):
    with mail_server() as (port, received):
        settings.SENDS_EMAIL, settings.SITE_URL = True, "https://arena.example.test"
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", port
        yield received


def link_in(message):
    return re.search(r"https://arena\.example\.test(/\S+)", message.get_content())[1]


def give_address(person):
    return person.browser.post("/accounts/email/", {"email": ADDRESS, "action_add": ""}, follow=True)


def test_an_address_counts_once_it_is_confirmed_and_until_it_is_removed(ana, inbox):
    give_address(ana)
    assert (inbox[0]["To"], inbox[0]["Subject"]) == (ADDRESS, "Tablić Arena: Confirm your address")
    assert ADDRESS in ana.browser.get(link_in(inbox[0])).text
    assert confirmed_addresses([ana.user.pk]) == {}
    assert ADDRESS in ana.browser.post(link_in(inbox[0]), follow=True).text
    assert confirmed_addresses([ana.user.pk]) == {ana.user.pk: ADDRESS}
    ana.browser.post("/accounts/email/", {"email": ADDRESS, "action_remove": ""})
    assert confirmed_addresses([ana.user.pk]) == {}


def test_a_forgotten_password_is_replaced_once_and_only_through_a_confirmed_address(ana, inbox, client):
    give_address(ana)
    for address in (ADDRESS, "stranger@example.test"):
        assert "on its way" in client.post("/accounts/password/reset/", {"email": address}, follow=True).text
    assert len(inbox) == 1
    ana.browser.post(link_in(inbox[0]))
    client.post("/accounts/password/reset/", {"email": ADDRESS.upper()}, headers={"Host": "localhost:666"})
    form = client.get(link_in(inbox[1])).url
    done = client.post(form, {"password1": "nova-lozinka", "password2": "nova-lozinka"}, follow=True)
    assert "password is changed" in done.text
    assert client.post("/accounts/login/", {"login": "ana", "password": "nova-lozinka"}).status_code == 302
    assert "expired or was already used" in Client().get(link_in(inbox[1]), follow=True).text


def test_a_mail_server_that_is_down_loses_nothing(ana, inbox, settings):
    with socket.socket() as closed:  # bound but not listening, so nothing else can be on this port
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_PORT = closed.getsockname()[1]
        page = give_address(ana).text
    assert ("send e-mail just now" in page, "Send it again" in page, inbox) == (True, True, [])


def test_a_forgotten_password_is_offered_only_where_mail_is_sent(client, settings):
    for settings.SENDS_EMAIL in (False, True):
        assert ("/accounts/password/reset/" in client.get("/accounts/login/").text) == settings.SENDS_EMAIL


@pytest.mark.parametrize(
    ("command", "reply", "is_tried_again"),
    [
        ("RCPT", "550 5.1.1 No such user", False),
        ("DATA", "552 Over quota", False),
        ("RCPT", "451 Try later", True),
        ("MAIL", "553 Not your address", True),
    ],
)
def test_a_refused_notice_is_reported_with_the_servers_reply(
    ana, league, inbox, settings, command, reply, is_tried_again
):
    EmailAddress.objects.create(user=ana.user, email=ADDRESS, verified=True, primary=True)
    notice = Notice.objects.create(
        user=ana.user, league=league, title="Cup", text=PLAIN_TEXT(text="Hello."), mail_at=timezone.now()
    )
    working_port = settings.EMAIL_PORT
    with mail_server(lambda asked, address: reply if asked == command else None) as (settings.EMAIL_PORT, _):
        send_notices()
    notice.refresh_from_db()
    assert (reply in ana.browser.get("/accounts/").text, bool(notice.mail_at)) == (True, is_tried_again)
    settings.EMAIL_PORT = working_port
    Notice.objects.update(mail_at=timezone.now())
    send_notices()
    assert (len(inbox), reply in ana.browser.get("/accounts/").text) == (1, False)


def test_the_lecturer_sees_whom_a_link_did_not_reach_and_can_send_again(teacher, inbox, settings):
    course = teacher.new_league(name="Algorithms")
    send_class_list(teacher, course, "ID,E-mail\n1,ana@example.test\n2,vera@example.test\n")
    page, working_port = "/leagues/algorithms/roster/", settings.EMAIL_PORT

    def refuse(command, address):
        return "550 No such user" if (command, address) == ("RCPT", "vera@example.test") else None

    with mail_server(refuse) as (settings.EMAIL_PORT, first_inbox):
        teacher.browser.post(f"{page}act/", {"act": "mail"})
        send_links()
    assert [each["To"] for each in first_inbox] == ["ana@example.test"]
    assert "550 No such user" in teacher.browser.get(page).text
    settings.EMAIL_PORT = working_port
    teacher.browser.post(f"{page}act/", {"act": "mail_again"})
    send_links()
    assert [each["To"] for each in inbox] == ["vera@example.test"]
    assert "550 No such user" not in teacher.browser.get(page).text
