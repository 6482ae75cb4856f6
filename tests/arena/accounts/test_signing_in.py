"""What a sign-in, a sign-out and the identity provider's word bring about."""

import re

import pytest
from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from allauth.socialaccount.models import SocialAccount
from django.test import Client

from arena.accounts.mail import verified_addresses
from arena.play.models import HumanGame
from tests.arena.accounts.test_accounts import PASSWORD, sign_up
from tests.arena.jobs.test_jobs import later

ADDRESS = {"email": "Ana@example.test"}


def new_game(house):
    return {"seating": "2", "bot1": house["greedy"].pk, "target": 1, "seat": 0}


def test_a_scripts_request_is_refused_under_another_account_than_its_pages(ana, boris, client):
    for browser, own in ((ana.browser, ana.user.pk), (boris.browser, boris.user.pk), (client, "visitor")):
        assert f'data-account="{own}"' in browser.get("/").text
        for named in (ana.user.pk, boris.user.pk, "visitor"):
            answer = browser.get("/api/v1/bots/", headers={"Page-Account": str(named)})
            assert answer.status_code == (200 if named == own else 403)


def test_a_form_expires_when_its_account_signs_out(ana, house):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(ana.user)
    token = {
        "csrfmiddlewaretoken": re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.get("/play/").text)[1]
    }
    assert browser.post("/accounts/logout/", token).status_code == 302
    assert "Nothing was done" in browser.post("/play/", new_game(house) | token).text
    assert not HumanGame.objects.exists()


def test_a_visitors_game_joins_their_account_and_the_sign_in_leads_back_to_it(client, house):
    sign_up(elsewhere := Client(), "ana")
    table = client.post("/play/", new_game(house)).url
    link = re.search(r'href="(/accounts/login/[^"]*)"', client.get(table).text)[1]
    assert client.post(link, {"login": "ana", "password": PASSWORD}).url == table
    assert HumanGame.objects.get().people[0].name == "ana"
    assert elsewhere.get(table).status_code == 200
    client.post("/accounts/logout/")
    assert client.get(table).status_code == 404


def test_the_way_back_keeps_its_query_and_passes_through_the_account_pages(client):
    page = "/play/?league=classic&bot=x"
    link = re.search(r'href="(/accounts/login/[^"]*)"', client.get(page).text)[1]
    link = re.search(r'href="(/accounts/signup/[^"]*)"', client.get(link).text)[1]
    assert sign_up(client, "ana", link).url == page


@pytest.mark.parametrize(
    ("told", "counts"),
    [
        ({"userinfo": ADDRESS | {"email_verified": True}}, True),
        ({"userinfo": ADDRESS, "id_token": ADDRESS | {"email_verified": "true"}}, True),
        ({"userinfo": ADDRESS}, False),
        ({"userinfo": ADDRESS | {"email_verified": "false"}}, False),
        ({"userinfo": ADDRESS, "id_token": {"email": "other@example.test", "email_verified": True}}, False),
    ],
)
def test_the_providers_address_counts_only_if_it_says_that_it_is_verified(ana, told, counts):
    SocialAccount.objects.create(user=ana.user, provider="oidc", uid="1", extra_data=told)
    assert ((ana.user.pk, "ana@example.test") in verified_addresses(user=ana.user)) == counts


@pytest.fixture
def linked(ana, settings):
    settings.SIGN_UP = "sso"
    ana.user.set_password(PASSWORD)
    ana.user.save()
    ana.browser.force_login(ana.user)
    return SocialAccount.objects.create(user=ana.user, provider="oidc", uid="1")


def test_where_the_provider_decides_a_linked_account_has_no_password(ana, linked, settings, client):
    assert client.post("/accounts/login/", {"login": "ana", "password": PASSWORD}).status_code == 200
    assert "/accounts/password/" not in ana.browser.get("/accounts/").text
    new = {"password1": "nova-lozinka", "password2": "nova-lozinka"}
    key = f"{user_pk_to_url_str(ana.user)}-{default_token_generator.make_token(ana.user)}"
    reset = ana.browser.get(f"/accounts/password/reset/key/{key}/").url
    for path in ("/accounts/password/set/", "/accounts/password/change/", reset):
        assert ana.browser.post(path, new).status_code == 403
    settings.SIGN_UP = "open"
    assert client.post("/accounts/login/", {"login": "ana", "password": PASSWORD}).status_code == 302


def test_where_the_provider_decides_tokens_and_sessions_lapse_until_it_signs_them_in_again(
    ana, boris, linked
):
    def statuses(person):
        return person.api.get("/api/v1/tokens/").status_code, person.browser.get("/accounts/").status_code

    with later(days=6):
        assert statuses(ana) == (200, 200)
    with later(days=8):
        assert (statuses(ana), statuses(boris)) == ((401, 302), (200, 200))
        assert "has lapsed" in ana.api.get("/api/v1/tokens/").json()["detail"]
        linked.save()  # as allauth does at each sign-in
        assert statuses(ana)[0] == 200
