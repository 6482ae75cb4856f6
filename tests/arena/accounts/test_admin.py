"""What the site's operator can do in Django's admin."""

import re

import pytest
from django.contrib.admin.models import LogEntry
from django.test import Client

from tests.arena.conftest import Person

PEOPLE = "/admin/people/"


@pytest.fixture
def operator():
    person = Person("operator")
    person.user.is_staff = True
    person.user.save()
    return person


def act(operator, action, person):
    return operator.browser.post(PEOPLE, {"action": action, "_selected_action": person.user.pk}, follow=True)


def test_the_operator_finds_a_person_and_can_edit_nothing(operator, ana, boris):
    found = operator.browser.get(PEOPLE, {"q": "BOR"}).context["cl"].result_list
    assert list(found) == [boris.user]
    assert operator.browser.get(f"/admin/accounts/user/{ana.user.pk}/change/").status_code == 404
    act(operator, "delete_selected", ana)
    assert ana.send("get", "me/").status_code == 200


def test_an_account_from_djangos_createsuperuser_gets_the_same_page(operator):
    operator.user.is_superuser = True
    operator.user.save()
    assert operator.browser.get(PEOPLE).status_code == 200


def test_a_suspension_ends_sessions_and_tokens_until_it_is_lifted(operator, ana):
    act(operator, "suspend", ana)
    assert (ana.send("get", "me/").status_code, ana.browser.get("/accounts/").status_code) == (401, 302)
    act(operator, "reinstate", ana)
    assert ana.send("get", "me/").status_code == 200
    assert "can&#x27;t be suspended" in act(operator, "suspend", operator).text
    assert LogEntry.objects.count() == 2


def test_a_reset_link_works_once_on_a_site_without_mail(operator, ana):
    link = re.search(r"/accounts/password/reset/key/[\w-]+/", act(operator, "make_reset_link", ana).text)[0]
    browser, password = Client(), "sedmica-i-trojka"
    browser.post(browser.get(link).url, {"password1": password, "password2": password})
    ana.user.refresh_from_db()
    assert ana.user.check_password(password)
    assert "expired or was already used" in Client().get(link, follow=True).text
