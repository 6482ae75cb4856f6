"""Every page and route, tried by every kind of person, in a public, a hidden and a private league."""

import io
import pkgutil
import re
import zipfile
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from arena.accounts.services import issue_token, new_setup_path
from arena.grades.models import ClosingRun
from arena.ladder.models import Rating
from arena.matches.models import Batch, Match, Participant
from tests.arena import access
from tests.arena.access import (
    LEAGUE,
    LIMITED_TOKEN,
    MATCH,
    OPEN_TO_LIMITED_TOKEN,
    ORGANISER,
    OWNER,
    OWNER_OR_STAFF,
    RATINGS,
    ROLES,
    SITE,
    audience,
)
from tests.arena.conftest import Person
from tests.arena.helpers.results import finish, rated_match, refit_stale_ladders
from tests.bots import scripted

PARTS = [import_module(f"{access.__name__}.{each.name}") for each in pkgutil.iter_modules(access.__path__)]
TABLE = [row for part in PARTS for row in part.TABLE]
LINKS = ("{invitation}", "{table_link}", "{team}", "{personal}", "{assist}")
SECRET_RATING, SECRET_VALUE = 737373737, 848484848
VALUING = scripted(f"answer = answer | {{'values': [answer | {{'value': {SECRET_VALUE}}}]}}")


@pytest.fixture(params=["public", "hidden", "private"])
def scene(request, worker, monkeypatch):
    people = {role: Person(role.replace(" ", "-"), organiser="organiser" in role) for role in ROLES[1:]}
    people["other organiser"].new_league(slug="other")
    league = people["organiser"].new_league(
        name="Secret league",
        is_public=request.param != "private",
        leaderboard_hidden=request.param == "hidden",
    )
    mate = Person("mate")
    for person in (people["member"], people["owner"], people["assistant"], mate):
        person.join(league)
    league.memberships.filter(user=people["assistant"].user).update(is_assistant=True)
    bot = worker.ready(
        people["owner"],
        "print('secret log')  # secret source\n" + VALUING,
        "Secret bot",
        league=league.slug,
    )
    bot.teammates.add(mate.user)
    worker.ready(people["owner"], "import secret_error", "Secret bot", league=league.slug)
    greedy = league.bots.get(name="greedy")
    match = people["owner"].match(bot, greedy).json()["id"]
    worker.play_all()
    Participant.objects.filter(match=match, position=0).update(first_fault="secret fault")
    for wins in (3, 4):
        finish(rated_match(bot.active_version, greedy.active_version), wins)
        refit_stale_ladders()
    Rating.objects.filter(version=bot.active_version).update(elo=SECRET_RATING)
    failed = rated_match(bot.active_version, greedy.active_version)
    Match.objects.filter(pk=failed.pk).update(status="failed", last_failure="secret failure")
    new_setup_path()
    names = {
        "slug": league.slug,
        "invitation": league.invitation,
        "bot": bot.pk,
        "greedy": greedy.pk,
        "team": bot.team_invitation,
        "mate": mate.user.pk,
        "match": match,
        "failed": failed.pk,
        "token": people["owner"].user.tokens.get().pk,
        "membership": league.memberships.get(user=people["member"].user).pk,
        "run": ClosingRun.objects.create(
            batch=Batch.objects.create(league=league, kind="closing"), league=league, games_each=0
        ).pk,
    }
    secrets = {
        "Secret league": audience(LEAGUE, request.param),
        "Secret bot": audience(LEAGUE, request.param),
        str(SECRET_RATING): audience(RATINGS, request.param),
        Match.objects.get(pk=match).seed: audience(MATCH, request.param),
        failed.seed: set(),
        **dict.fromkeys(["secret log", "secret source", "secret_error", "secret fault"], OWNER_OR_STAFF),
        str(SECRET_VALUE): OWNER_OR_STAFF,
        "secret failure": ORGANISER,
        league.invitation: ORGANISER,
        bot.team_invitation: OWNER,
    }
    browsers = {"visitor": Client()} | {role: person.browser for role, person in people.items()}
    stage = SimpleNamespace(
        setting=request.param,
        names=names,
        secrets=secrets,
        browsers=browsers,
        people=people,
        league=league,
        bot=bot,
        greedy=greedy,
        worker=worker,
        monkeypatch=monkeypatch,
    )
    for part in PARTS:
        if hasattr(part, "add_to_scene"):
            part.add_to_scene(stage)
    return stage


def attempt(browser, request):
    """Whether it was allowed, and all that came back. Whatever it changed is undone."""
    method, path, *fields = request.split()
    body = "&".join(fields)
    with transaction.atomic():
        response = browser.generic(method, path, body, "application/x-www-form-urlencoded")
        content = response.getvalue()
        refused = "/accounts/login/?next" in response.get("Location", "")
        if response.status_code == 302 and method == "POST" and not refused:
            following = browser.get(response.url)
            content += following.content
            refused = b'class="notice error" role' in content
            if following.status_code == 302:  # its notice would otherwise be shown with the next request
                content += browser.get(following.url).content
        transaction.set_rollback(True)
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    assert response.status_code < 500
    return response.status_code < 400 and not refused, content.decode(errors="replace")


def shows(text, secret):
    """A number counts only whole: its digits turn up by chance inside timings, seeds and hashes."""
    if secret not in text:
        return False
    return not secret.isdigit() or re.search(rf"(?<![\w.]){secret}(?!\w)", text) is not None


@pytest.mark.slow
def test_a_secret_number_is_found_only_where_it_stands_whole():
    assert all(shows(text, "737") for text in ("<td>737</td>", '{"elo":737.0}', "bot,737,3"))
    assert not any(shows(text, "737") for text in ("sum 0.0173712", "sum 0.737", "seed e737a"))


def wrongs_of_a_limited_token(scene):
    """Pages take no token at all, so to them its holder is the visitor."""
    token = issue_token(scene.people["owner"].user, bot=scene.bot.pk)[1]
    client, opened = Client(headers={"Authorization": f"Token {token}"}), set()
    for template, _, _ in TABLE:
        route = " ".join(template.split()[:2])
        if "/api/v1/" in route:
            was_allowed, text = attempt(client, template.format(**scene.names))
            if was_allowed:
                opened.add(route)
            known = ("Secret bot", "secret_error", "secret note", str(SECRET_RATING)) if was_allowed else ()
            for secret in scene.secrets:
                if secret not in known and shows(text, secret):
                    yield f"{template} as {LIMITED_TOKEN} shows {secret}"
    for route in opened ^ set(OPEN_TO_LIMITED_TOKEN):
        yield f"{route} as {LIMITED_TOKEN}: {'allowed' if route in opened else 'refused'}"


@pytest.mark.slow
def test_each_request_is_allowed_to_exactly_those_it_is_for_and_nothing_leaks(scene):
    wrong, seen = [], set()
    for template, kind, allowed in TABLE:
        for role, browser in scene.browsers.items():
            was_allowed, text = attempt(browser, template.format(**scene.names))
            if was_allowed != (role in allowed & audience(kind, scene.setting)):
                wrong.append(f"{template} as {role}: {'allowed' if was_allowed else 'refused'}")
            shown = {secret for secret in scene.secrets if shows(text, secret)}
            seen |= shown
            if not any(link in template for link in LINKS):  # those who hold a link are let in
                wrong += [
                    f"{template} as {role} shows {secret}"
                    for secret in shown
                    if role not in scene.secrets[secret]
                ]
    wrong += wrongs_of_a_limited_token(scene)
    assert not wrong, "\n".join(wrong)
    assert seen == {secret for secret, roles in scene.secrets.items() if roles}


@pytest.mark.parametrize("scene", ["private"], indirect=True)
@pytest.mark.slow
def test_to_an_outsider_a_private_thing_looks_like_one_that_does_not_exist(scene):
    missing = {
        name: 987654 if isinstance(value, int) else "x" * len(value) for name, value in scene.names.items()
    }

    def answer(template, names):
        text = attempt(scene.browsers["other organiser"], template.format(**names))[1]
        for value in sorted(names.values(), key=lambda each: -len(str(each))):
            text = text.replace(value, "") if isinstance(value, str) else text
        return re.sub(r'\d+|value="\w{64}"', "", text)

    for template, kind, _ in TABLE:
        # A team's link is a secret itself, so whoever holds it is told to join the league first.
        if kind != SITE and "{team}" not in template:
            assert answer(template, scene.names) == answer(template, missing), template


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^" * bool(prefix))
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def test_the_table_has_every_route():
    names = dict.fromkeys(re.findall(r"{(\w+)}", str(TABLE)), 1)
    tried = {resolve(request.split()[1].format(**names).partition("?")[0]).route for request, *_ in TABLE}
    assert set(routes(get_resolver().url_patterns)) - tried == set()
