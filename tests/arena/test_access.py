"""Every page and route, tried by every kind of person, in a public, a hidden and a private league."""

import io
import re
import zipfile
from types import SimpleNamespace

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from arena.accounts.services import new_setup_path
from arena.ladder.models import Rating
from arena.ladder.rating import refit_stale_ladders
from arena.matches.models import ClosingRun, Match, Participant
from tests.arena.conftest import Person
from tests.arena.results import finish, rated_match
from tests.bots import FIRST_OPTION

ROLES = ("visitor", "member", "owner", "organiser", "other organiser")
ANYONE, SIGNED_IN = set(ROLES), set(ROLES[1:])
OWNER, ORGANISER = {"owner"}, {"organiser"}
CONFIDED, ANY_ORGANISER = OWNER | ORGANISER, {"organiser", "other organiser"}
SITE, LEAGUE, MATCH, RATINGS = "site", "league", "match", "ratings"

# A request, what it shows or changes, and who may make it in a league that hides nothing.
TABLE = [
    *(
        (f"GET {path}", SITE, ANYONE)
        for path in (
            "/",
            "/healthz",
            "/leagues/",
            "/bots/starters/python/",
            "/join/{invitation}/",
            "/accounts/inactive/",
            "/api/v1/",
            "/api/v1/schema/",
            "/api/v1/bots/",
            "/api/v1/bots/?search=secret",
            "/api/v1/bots/?owner=owner",
            "/api/v1/leagues/",
            "/api/v1/matches/",
            "/api/v1/matches/?bot={bot}",
            "/accounts/signup/",
            "/accounts/login/",
            "/accounts/logout/",
        )
    ),
    *(
        (request, SITE, SIGNED_IN)
        for request in (
            "GET /bots/",
            "GET /bots/upload/",
            "GET /accounts/",
            "GET /accounts/password/change/",
            "GET /accounts/password/set/",
            "GET /api/v1/tokens/",
            "POST /api/v1/tokens/",
            "POST /api/v1/leagues/join/ invitation={invitation}",
        )
    ),
    *(
        (request, SITE, ANY_ORGANISER)
        for request in (
            "GET /leagues/new/",
            "POST /api/v1/leagues/ name=New",
            "GET /operations/",
            "GET /api/v1/operations/",
        )
    ),
    *(
        (request, SITE, OWNER)
        for request in ("POST /accounts/tokens/{token}/revoke/", "DELETE /api/v1/tokens/{token}/")
    ),
    *((f"GET {path}", SITE, set()) for path in ("/setup/guess/", "/api/v1/nothing/")),
    *(
        (f"GET {path}", LEAGUE, ANYONE)
        for path in (
            "/leagues/{slug}/",
            "/leagues/{slug}/rules/",
            "/leagues/{slug}/matches/",
            "/bots/{bot}/",
            "/bots/{bot}/matches/",
            "/api/v1/leagues/{slug}/",
            "/api/v1/bots/{bot}/",
            "/api/v1/bots/?league={slug}",
            "/api/v1/matches/?league={slug}",
        )
    ),
    *(
        (request, LEAGUE, SIGNED_IN)
        for request in (
            "POST /api/v1/bots/ name=new league={slug} text=pass",
            "POST /bots/upload/ name=new league={slug} text=pass",
            "GET /teams/{team}/",
            "POST /api/v1/bots/join/ invitation={team}",
        )
    ),
    *(
        (request, LEAGUE, OWNER)
        for request in (
            "GET /bots/{bot}/upload/",
            "POST /bots/{bot}/change/ public=yes",
            "POST /bots/{bot}/versions/1/activate/",
            "POST /bots/{bot}/teammates/{mate}/remove/",
            "DELETE /api/v1/bots/{bot}/teammates/mate/",
            "PATCH /api/v1/bots/{bot}/ retired=true",
            "PATCH /api/v1/bots/{bot}/",
            "POST /api/v1/bots/{bot}/versions/ text=pass",
        )
    ),
    *(
        (f"GET {path}", LEAGUE, CONFIDED)
        for path in (
            "/bots/{bot}/versions/1/source/",
            "/api/v1/bots/{bot}/versions/1/source/",
            "/matches/{match}/logs/0/",
            "/api/v1/matches/{match}/logs/",
        )
    ),
    *(
        (request, LEAGUE, ORGANISER)
        for request in (
            "GET /leagues/{slug}/settings/",
            "POST /leagues/{slug}/switch/ uploads_frozen=yes",
            "GET /leagues/{slug}/manage/",
            "POST /leagues/{slug}/members/{membership}/ organiser=yes",
            "GET /leagues/{slug}/likeness/",
            "GET /leagues/{slug}/closing-runs/{run}/",
            "POST /bots/{bot}/disqualify/ disqualified=yes",
            "POST /matches/{failed}/retry/",
            "POST /api/v1/matches/{failed}/retry/",
            "PATCH /api/v1/bots/{bot}/ disqualified=true",
            "PATCH /api/v1/leagues/{slug}/ leaderboard_hidden=false",
            "POST /api/v1/leagues/{slug}/invitation/",
            "GET /api/v1/leagues/{slug}/sources/",
            "GET /api/v1/leagues/{slug}/likeness/",
            "GET /api/v1/leagues/{slug}/members/",
            "PATCH /api/v1/leagues/{slug}/members/{membership}/ is_organiser=true",
            "DELETE /api/v1/leagues/{slug}/members/{membership}/",
            "GET /api/v1/leagues/{slug}/closing-runs/",
            "GET /api/v1/leagues/{slug}/closing-runs/{run}/",
            "GET /api/v1/leagues/{slug}/closing-runs/{run}/csv/",
            "GET /api/v1/leagues/{slug}/closing-runs/{run}/grades/",
            "POST /api/v1/leagues/{slug}/closing-runs/{run}/cancel/",
        )
    ),
    *(
        (f"GET {path}", MATCH, ANYONE)
        for path in ("/matches/{match}/", "/api/v1/matches/{match}/", "/api/v1/matches/{match}/record/")
    ),
    *(
        (request, MATCH, SIGNED_IN)
        for request in (
            "POST /api/v1/matches/ bots={bot} bots={greedy}",
            "POST /bots/{bot}/friendly/ opponent1={greedy}",
        )
    ),
    *(
        (f"GET {path}", RATINGS, ANYONE)
        for path in (
            "/leagues/{slug}/crosstable/",
            "/api/v1/leaderboard/?league={slug}",
            "/api/v1/leaderboard/csv/?league={slug}",
            "/api/v1/leaderboard/crosstable/?league={slug}",
            "/api/v1/bots/{bot}/history/",
            "/api/v1/bots/{bot}/opponents/",
            "/api/v1/bots/{bot}/statistics/",
        )
    ),
]
# An organiser's own league is no door to another's things.
TABLE += [
    (request, SITE, set())
    for request in (
        "GET /leagues/other/closing-runs/{run}/",
        "GET /api/v1/leagues/other/closing-runs/{run}/csv/",
        "POST /leagues/other/members/{membership}/ organiser=yes",
        "DELETE /api/v1/leagues/other/members/{membership}/",
    )
]


def audience(kind, setting):
    if kind == SITE:
        return ANYONE
    if setting == "private":
        return {"member", "owner", "organiser"}
    return {MATCH: CONFIDED, RATINGS: ORGANISER}.get(kind, ANYONE) if setting == "hidden" else ANYONE


@pytest.fixture(params=["public", "hidden", "private"])
def scene(request, worker):
    people = {role: Person(role.replace(" ", "-"), organiser="organiser" in role) for role in ROLES[1:]}
    people["other organiser"].new_league(slug="other")
    league = people["organiser"].new_league(
        name="Secret league",
        is_public=request.param != "private",
        leaderboard_hidden=request.param == "hidden",
    )
    mate = Person("mate")
    for person in (people["member"], people["owner"], mate):
        person.join(league)
    bot = worker.ready(
        people["owner"],
        "print('secret log')  # secret source\n" + FIRST_OPTION,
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
    Rating.objects.filter(version=bot.active_version).update(elo=73737)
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
        "run": ClosingRun.objects.create(league=league, games_each=0).pk,
    }
    secrets = {
        "Secret league": audience(LEAGUE, request.param),
        "Secret bot": audience(LEAGUE, request.param),
        "73737": audience(RATINGS, request.param),
        Match.objects.get(pk=match).seed: audience(MATCH, request.param),
        failed.seed: set(),
        **dict.fromkeys(["secret log", "secret source", "secret_error", "secret fault"], CONFIDED),
        "secret failure": ORGANISER,
        league.invitation: ORGANISER,
        bot.team_invitation: OWNER,
    }
    browsers = {"visitor": Client()} | {role: person.browser for role, person in people.items()}
    return SimpleNamespace(setting=request.param, names=names, secrets=secrets, browsers=browsers)


def attempt(browser, request):
    """Whether it was allowed, and all that came back. Whatever it changed is undone."""
    method, path, *fields = request.split()
    body = "&".join(fields)
    with transaction.atomic():
        response = browser.generic(method, path, body, "application/x-www-form-urlencoded")
        content = response.getvalue()
        refused = "/accounts/login/?next" in response.get("Location", "")
        if response.status_code == 302 and method == "POST" and not refused:
            content += browser.get(response.url).content
            refused = b'class="notice error" role' in content
        transaction.set_rollback(True)
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    assert response.status_code < 500
    return response.status_code < 400 and not refused, content.decode()


def test_each_request_is_allowed_to_exactly_those_it_is_for_and_nothing_leaks(scene):
    wrong, seen = [], set()
    for template, kind, allowed in TABLE:
        for role, browser in scene.browsers.items():
            was_allowed, text = attempt(browser, template.format(**scene.names))
            if was_allowed != (role in allowed & audience(kind, scene.setting)):
                wrong.append(f"{template} as {role}: {'allowed' if was_allowed else 'refused'}")
            shown = {secret for secret in scene.secrets if secret in text}
            seen |= shown
            if (
                "{invitation}" not in template and "{team}" not in template
            ):  # those who hold a link are let in
                wrong += [
                    f"{template} as {role} shows {secret}"
                    for secret in shown
                    if role not in scene.secrets[secret]
                ]
    assert wrong == []
    assert seen == {secret for secret, roles in scene.secrets.items() if roles}


@pytest.mark.parametrize("scene", ["private"], indirect=True)
def test_to_an_outsider_a_private_thing_looks_like_one_that_does_not_exist(scene):
    missing = {
        name: 987654 if isinstance(value, int) else "x" * len(value) for name, value in scene.names.items()
    }

    def answer(template, names):
        text = attempt(scene.browsers["other organiser"], template.format(**names))[1]
        for value in names.values():
            text = text.replace(value, "") if isinstance(value, str) else text
        return re.sub(r'\d+|value="\w{64}"', "", text)

    for template, kind, _ in TABLE:
        if kind != SITE:
            assert answer(template, scene.names) == answer(template, missing), template


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^" * bool(prefix))
        yield from routes(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]


def test_the_table_has_every_route():
    names = dict.fromkeys(re.findall(r"{(\w+)}", str(TABLE)), 1)
    tried = {resolve(request.split()[1].format(**names).partition("?")[0]).route for request, *_ in TABLE}
    assert set(routes(get_resolver().url_patterns)) - tried == set()
