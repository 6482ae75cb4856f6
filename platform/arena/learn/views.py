from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language

from arena.accounts.authentication import viewer
from arena.leagues.access import visible_league
from arena.leagues.selectors import listed_leagues
from arena.leagues.views import league_page
from arena.learn import manual
from arena.learn.examples import examples_for
from arena.translation.coded_messages import language_title
from arena.web.pages import download
from arena.workbench.kit import kit_url
from tablic.deck import DECK, RANKS, Card, card
from tablic.rules.file import rules_to_toml

_MAX_LEAGUES = 12


def index(request: HttpRequest) -> HttpResponse:
    """Lists the manual's pages for authors and organisers. The other pages are served but not listed."""
    leagues = list(listed_leagues(viewer(request))[: _MAX_LEAGUES + 1])
    context = {
        "rule_sets": leagues[:_MAX_LEAGUES],
        "more_leagues": len(leagues) > _MAX_LEAGUES,
        "kit": kit_url(request),
        "for_authors": _titles("authors"),
        "for_organisers": _titles("organisers"),
    }
    return render(request, "learn/index.html", context)


def _titles(reader: str) -> list[tuple[str, str]]:
    names = [name for name in manual.page_names(reader) if name not in manual.TRANSLATED]
    return sorted(((name, manual.english_title(name)) for name in names), key=lambda page: page[1])


def manual_page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in manual.page_names():
        raise Http404
    site = request.build_absolute_uri("/").rstrip("/")
    page = manual.with_addresses(manual.rendered(name, get_language()), site, kit_url(request))
    return render(request, "learn/manual.html", {"page": page})


def rules_as_toml(request: HttpRequest, slug: str) -> HttpResponse:
    league = visible_league(viewer(request), slug)
    name = f"{league.slug}.toml"
    bots = "bot.py" + " greedy" * (league.seating.sides - 1) + (" --teams" if league.teams else "")
    terms = f"--to {league.target} --move-ms {league.move_ms} --bank-ms {league.bank_ms}"
    usage = f"# To play as the league does:\n# tablic match {bots} --rules {name} {terms}\n\n"
    return download(usage + rules_to_toml(league.rules), name, "application/toml")


def rules(request: HttpRequest, slug: str) -> HttpResponse:
    league = visible_league(viewer(request), slug)
    scoring: dict[int, list[Card]] = {}
    for each in DECK:
        if points := league.rules.points[each]:
            scoring.setdefault(points, []).append(each)
    return league_page(
        request,
        "learn/rules.html",
        league,
        rules=league.rules,
        values=[(card(rank + "SHCD"[at % 4]), league.rules.values[rank]) for at, rank in enumerate(RANKS)],
        examples=examples_for(league.rules),
        scoring=sorted(scoring.items(), reverse=True),
        deck_points=league.rules.points_of(DECK),
        languages=[language_title(name) for name in league.languages],
    )
