"""Addresses and forgotten passwords, through a real SMTP server."""

import re
import socket

import pytest
from django.test import Client

from arena.accounts.mail import confirmed_addresses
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
    assert "used or too old" in Client().get(link_in(inbox[1]), follow=True).text


def test_a_mail_server_that_is_down_loses_nothing(ana, inbox, settings):
    with socket.socket() as closed:  # bound but not listening, so nothing else can be on this port
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_PORT = closed.getsockname()[1]
        page = give_address(ana).text
    assert ("send e-mail just now" in page, "Send it again" in page, inbox) == (True, True, [])


def test_a_forgotten_password_is_offered_only_where_mail_is_sent(client, settings):
    for settings.SENDS_EMAIL in (False, True):
        assert ("/accounts/password/reset/" in client.get("/accounts/login/").text) == settings.SENDS_EMAIL
