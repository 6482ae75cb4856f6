import re
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from arena.accounts.models import Token, User
from arena.accounts.services import add_user, new_setup_path
from arena.web.refusal import Refusal
from arena.web.throttle import Throttle

PASSWORD = "tablic-na-stolu"


def sign_up(client, name, path="/accounts/signup/"):
    return client.post(path, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def test_a_person_signs_up_out_and_in_and_is_no_organiser(client):
    assert sign_up(client, "Đorđe").url == "/bots/upload/"
    client.post("/accounts/logout/")
    assert client.get("/bots/").status_code == 302
    assert client.post("/accounts/login/", {"login": "Đorđe", "password": PASSWORD}).url == "/bots/"
    assert not User.objects.get().is_organiser


@pytest.mark.parametrize("name", ["ana", "ANA", "House", "a b", "", "x" * 200])
def test_a_taken_reserved_or_odd_name_is_refused_everywhere(client, ana, name):
    assert sign_up(client, name).context["form"].errors["username"]
    with pytest.raises(Refusal, match="Can't use the name"):
        add_user(name)
    assert User.objects.count() == 1


def test_guessing_a_password_is_cut_off(client):
    sign_up(Client(), "ana")
    for _ in range(10):
        client.post("/accounts/login/", {"login": "ana", "password": "guess"})
    assert "Too many failed" in client.post("/accounts/login/", {"login": "ana", "password": PASSWORD}).text


def test_the_setup_link_makes_one_organiser_once(client):
    old, path = new_setup_path(), new_setup_path()
    assert client.get(old).status_code == 404
    assert client.post(path, {"username": "prof"}).status_code == 200
    assert sign_up(client, "prof", path).url == "/"
    assert "Organiser" in client.get("/accounts/").text
    assert sign_up(Client(), "thief", path).status_code == 404
    assert list(User.objects.values_list("username", "is_organiser")) == [("prof", True)]
    assert new_setup_path() is None


def test_running_setup_again_leaves_the_link_that_it_showed_before(client, capsys):
    for _ in range(2):
        call_command("setup")
    first, second = re.findall(r"/setup/\S+", capsys.readouterr().out)
    assert sign_up(client, "prof", first).url == "/"
    assert Client().get(second).status_code == 404


@pytest.mark.parametrize(
    ("name", "other"), [("Đorđe", "đorđe"), ("Đorđe", "ĐORĐE"), ("Шумадинац", "шУМАДИНАЦ")]
)
def test_a_name_is_one_account_in_any_case_and_script(name, other):
    assert sign_up(Client(), name).status_code == 302
    assert "already exists" in sign_up(Client(), other).text
    browser = Client()
    assert browser.post("/accounts/login/", {"login": other, "password": PASSWORD}).status_code == 302
    assert f"<h1>{name}</h1>" in browser.get("/accounts/").text


def test_the_setup_link_dies_when_an_organiser_is_made_another_way(client):
    path = new_setup_path()
    add_user("prof", organiser=True)
    assert client.get(path).status_code == 404


def test_a_new_token_is_shown_once_stored_hashed_and_works_until_it_is_revoked(ana, boris):
    secret = re.search(
        r'id="token">(\w+)<', ana.browser.post("/accounts/", {"name": "laptop"}, follow=True).text
    )[1]
    token = Token.objects.get(name="laptop")
    assert (
        secret not in ana.browser.get("/accounts/").text + ana.api.get("/api/v1/tokens/").text + token.digest
    )
    ana.api = Client(headers={"Authorization": f"Token {secret}"})
    assert ana.upload().status_code == 201
    assert boris.send("delete", f"tokens/{token.pk}/").status_code == 404
    ana.browser.post(f"/accounts/tokens/{token.pk}/revoke/")
    assert "not valid" in ana.upload().json()["detail"]


def test_tokens_are_made_and_revoked_through_the_api(ana):
    made = ana.send("post", "tokens/", name="script").json()
    script = Client(headers={"Authorization": f"Token {made['token']}"})
    assert [token["name"] for token in script.get("/api/v1/tokens/").json()["results"]] == ["", "script"]
    assert ana.send("delete", f"tokens/{made['id']}/").status_code == 204
    assert script.get("/api/v1/tokens/").status_code == 401


@pytest.mark.parametrize("name", ["Ђорђе", "नमस्ते", "王芳"])
def test_a_name_may_be_in_any_script(client, name):
    assert sign_up(client, name).status_code == 302
    assert name in client.get("/accounts/").text


def test_with_invited_sign_up_only_an_invitation_opens_it(client, league, settings):
    settings.SIGN_UP = "invited"
    assert "by invitation" in sign_up(client, "stranger").text
    client.get("/join/guessed/")
    assert "by invitation" in sign_up(client, "stranger").text
    client.get(league.invitation_path)
    assert sign_up(client, "pupil").status_code == 302
    assert list(User.objects.values_list("username", flat=True)) == ["pupil"]


def test_too_many_requests_get_429_and_the_time_to_wait(ana, client, monkeypatch):
    monkeypatch.setattr(Throttle, "rate", "2/min")
    answers = [client.get("/api/v1/leagues/", headers={"X-Forwarded-For": f"10.0.0.{n}"}) for n in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert int(answers[2]["Retry-After"]) > 0
    assert ana.api.get("/api/v1/leagues/").status_code == 200


def test_a_browser_login_works_in_the_api_but_only_with_the_csrf_token(ana, house):
    strict, body = Client(enforce_csrf_checks=True), {"bots": [house["greedy"].pk, house["random"].pk]}
    strict.force_login(ana.user)
    assert strict.post("/api/v1/matches/", body).status_code == 403
    strict.get("/accounts/")
    assert (
        strict.post(
            "/api/v1/matches/", body, headers={"X-CSRFToken": strict.cookies["csrftoken"].value}
        ).status_code
        == 201
    )


def test_django_finds_nothing_wrong_with_the_project():
    output = StringIO()
    call_command("check", fail_level="WARNING", stdout=output)
    assert "no issues" in output.getvalue()
