from arena.matches.models import Match
from tests.arena.access import (
    ANYONE,
    LEAGUE,
    ORGANISER,
    OWNER,
    OWNER_OR_ORGANISER,
    OWNER_OR_STAFF,
    SIGNED_IN,
    SITE,
)
from tests.arena.tournaments.cups import Cup, later

API, ACT = "/api/v1/tournaments", "POST /tournaments/{%s}/act/ act="
FUTURE = "2099-01-01T12:00"

TABLE = [
    ("GET /tournaments/", SITE, ANYONE),
    (f"GET {API}/", SITE, ANYONE),
    ("GET /api/v1/series/", SITE, ANYONE),
    ("POST /api/v1/series/{series}/seasons/", LEAGUE, set()),  # its season has no result yet
    ("GET /api/v1/matches/?tournament={veiled}", SITE, ANYONE),
    ("POST /tournaments/notices/dismiss/", SITE, SIGNED_IN),
    *(
        (f"GET {path}", LEAGUE, ANYONE)
        for path in (
            "/leagues/{slug}/tournaments/",
            "/leagues/{slug}/tournaments.ics",
            *(f"/tournaments/{{{cup}}}/" for cup in ("coming", "veiled", "past")),
            *(f"/tournaments/{{past}}/{page}/" for page in ("rounds", "crosstable", "bracket", "log")),
            *(f"/tournaments/{{veiled}}/{page}/" for page in ("rounds", "crosstable")),
            *(f"/tournaments/{{veiled}}/stage/{part}" for part in ("", "scene/")),
            "/tournaments/{coming}/entries/",
            "/series/{series}/",
            *(f"/api/v1/series/{{series}}/{route}" for route in ("", "table/")),
            f"{API}/{{veiled}}/progress/",
            "/matches/{past_match}/",
            f"{API}/?league={{slug}}",
            f"{API}/{{veiled}}/",
            *(
                f"{API}/{{veiled}}/{route}/"
                for route in ("standings", "standings/csv", "rounds", "log", "categories")
            ),
            f"{API}/{{past}}/archive/",
            f"{API}/{{coming}}/entries/",
            f"{API}/{{coming}}/entries/{{bot}}/",
        )
    ),
    *(
        (request, LEAGUE, ORGANISER)
        for request in (
            "GET /leagues/{slug}/tournaments/new/",
            "GET /tournaments/{coming}/edit/",
            "GET /tournaments/{coming}/seeding/",
            "POST /tournaments/{coming}/seeding/ bot={bot} is_guest-{bot}=on",
            f"POST {API}/{{coming}}/seeding/ bots={{bot}}",
            f"PATCH {API}/{{coming}}/entries/{{bot}}/ guest=true",
            f"PATCH {API}/{{coming}}/entries/{{bot}}/ categories=Pozvani",
            "GET /tournaments/{veiled}/?peek=1",
            "GET /matches/{veiled_match}/",
            "GET /api/v1/matches/{veiled_match}/",
            f"GET {API}/{{veiled}}/standings/?peek=true",
            f"POST {API}/ league={{slug}} name=Cup format=swiss starts_at={FUTURE}",
            f"PATCH {API}/{{coming}}/ name=Other",
            f"POST {API}/{{coming}}/start/",
            f"POST {API}/{{coming}}/cancel/",
            f"POST {API}/{{veiled}}/pause/",
            f"POST {API}/{{paused}}/resume/",
            f"POST {API}/{{veiled}}/reveal/",
            f"POST {API}/{{veiled}}/rerun/ match={{stuck}}",
            f"POST {API}/{{veiled}}/award/ match={{stuck}} bot={{stuck_bot}}",
            f"POST {API}/{{coming}}/entries/ bot={{greedy}}",
            f"PATCH {API}/{{coming}}/entries/{{bot}}/ deadline={FUTURE}",
            f"POST {API}/{{veiled}}/entries/{{bot}}/withdraw/",
            f"POST {API}/{{veiled}}/entries/{{bot}}/disqualify/",
            f"POST {API}/{{veiled}}/reveal/ match={{veiled_match}}",
            "POST /tournaments/{veiled}/stage/act/ act=next step=0",
            "POST /series/{series}/act/ act=skip date=2",
            "PATCH /api/v1/series/{series}/ points=3",
            f"POST /api/v1/series/{{series}}/move/ date=2 starts_at={FUTURE}",
            "POST /api/v1/series/{series}/skip/ date=2",
            "POST /api/v1/series/{series}/restore/ date=2",
            "POST /api/v1/series/{series}/end/",
            "POST /tournaments/{veiled}/stage/act/ act=unattended",
            ACT % "veiled" + "pause",
            ACT % "veiled" + "reveal-all",
            ACT % "coming" + "cancel-series",
            ACT % "coming" + f"extend bot={{bot}} until={FUTURE}",
        )
    ),
    (f"PATCH {API}/{{coming}}/entries/{{bot}}/ pinned_version=1", LEAGUE, OWNER),
    (ACT % "coming" + "pin bot={bot} version=1", LEAGUE, OWNER),
    (f"POST {API}/{{coming}}/entries/{{bot}}/withdraw/", LEAGUE, OWNER_OR_ORGANISER),
    (ACT % "coming" + "categories bot={bot} category=Juniori", LEAGUE, OWNER_OR_ORGANISER),
    (ACT % "empty" + "enter bot={bot}", LEAGUE, OWNER_OR_ORGANISER),
]


def add_to_scene(stage):
    organiser, slug = stage.people["organiser"], stage.league.slug
    rivals = [stage.greedy, stage.league.bots.get(name="random")]
    prizes = {"categories": ["Juniori"], "given_categories": ["Pozvani"]}
    past = Cup(
        organiser,
        stage.league.bots.filter(name__in=["greedy", "random"]),
        league=slug,
        deals=1,
        playoff=2,
        hidden=False,
    )
    past.play_for_real(stage.worker)
    paused = Cup(organiser, rivals, league=slug)
    paused.act("pause")
    veiled = Cup(organiser, [stage.bot, *rivals], league=slug, hidden=True)
    veiled.play_on(1)
    veiled.matches.filter(status="queued").update(status="failed", last_failure="secret failure")
    played, stuck = veiled.matches[:2]
    coming = Cup(organiser, [stage.bot], league=slug, starts_at=later(days=1), repeat="weekly", **prizes)
    stage.names |= {
        "past": past.id,
        "past_match": past.matches[0].pk,
        "paused": paused.id,
        "veiled": veiled.id,
        "veiled_match": played.pk,
        "stuck": stuck.pk,
        "stuck_bot": stuck.participants.first().bot_id,
        "coming": coming.id,
        "series": coming.row.series_id,
        "empty": Cup(organiser, league=slug, starts_at=later(days=1)).id,
    }
    stage.secrets |= {
        Match.objects.get(pk=played.pk).seed: ORGANISER,
        stage.bot.active_version.uploads.get().sha256: OWNER_OR_STAFF,
    }
