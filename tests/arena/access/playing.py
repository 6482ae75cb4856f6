from arena.evenings.closing import close_now
from arena.evenings.models import BotDeal, DealScore
from tests.arena.access import ANYONE, LEAGUE, ORGANISER, OWNER, SIGNED_IN, SITE, audience
from tests.arena.evenings.evenings import Night
from tests.arena.play.tables import made_up_table

EVENINGS = "/api/v1/leagues/{slug}/evenings"
FUTURE = "opens_at=2099-01-01T18:00 closes_at=2099-01-01T20:00"

TABLE = [
    ("GET /play/", SITE, ANYONE),
    ("GET /play/?bot={bot}", LEAGUE, ANYONE),
    ("POST /play/?league={slug} seating=2 seat=0 target=1 bot1={greedy}", LEAGUE, ANYONE),
    ("POST /play/?league={slug} seating=2 seat=0 target=1 bot1={bot}", LEAGUE, SIGNED_IN),
    ("GET /play/join/{table_link}/", LEAGUE, ANYONE),
    ("POST /play/join/{table_link}/ name=Mira", LEAGUE, ANYONE),
    ("GET /api/v1/tables/", SITE, SIGNED_IN),
    ("POST /api/v1/tables/ league={slug} seats=me seats={greedy}", LEAGUE, SIGNED_IN),
    ("POST /api/v1/tables/join/ invitation={table_link}", LEAGUE, SIGNED_IN),
    *(
        (request, LEAGUE, OWNER)
        for request in (
            "GET /play/{start_game}/",
            "GET /play/{waiting_table}/",
            "GET /play/{start_game}/state/?counter&hints",
            "GET /play/{start_game}/check/?card={held_card}",
            "POST /play/{start_game}/decide/ step=0 card={held_card}",
            "POST /play/{waiting_table}/act/ act=bot seat=1",
            "POST /play/{start_game}/leave/",
            *(f"GET /play/{{ended_table}}/replay/{rest}" for rest in ("", "frames/", "record/", "review/")),
            "GET /api/v1/tables/{start_id}/",
            "GET /api/v1/tables/{ended_id}/record/",
            "POST /api/v1/tables/{start_id}/answers/ id=1 card={held_card}",
            "POST /api/v1/tables/{waiting_id}/hand-over/ seat=1",
            "POST /api/v1/tables/{start_id}/take-back/",
            "POST /api/v1/tables/{ended_id}/rematch/",
            "POST /api/v1/tables/{start_id}/leave/",
        )
    ),
    ("GET /play/{start_game}/replay/frames/", LEAGUE, set()),
    ("GET /api/v1/tables/{sealed_id}/record/", LEAGUE, set()),
    ("GET /evenings/{evening}/deals/1/replay/?of={sealed_score}", LEAGUE, set()),
    *(
        (request, LEAGUE, ANYONE)
        for request in (
            "GET /leagues/{slug}/evenings/",
            "GET /evenings/{evening}/",
            "GET /evenings/{evening}/stage/?invite",
            "GET /evenings/{past_evening}/deals/1/",
            "GET /evenings/{past_evening}/deals/1/replay/?of={past_score}",
            f"GET {EVENINGS}/",
            f"GET {EVENINGS}/{{evening}}/",
            f"GET {EVENINGS}/{{evening}}/standings/",
        )
    ),
    ("GET /leagues/basic/daily/", SITE, ANYONE),
    ("POST /leagues/basic/daily/play/", SITE, ANYONE),
    ("POST /evenings/{evening}/play/", LEAGUE, SIGNED_IN - {"other organiser"}),
    *(
        (request, LEAGUE, ORGANISER)
        for request in (
            "GET /leagues/{slug}/evenings/new/",
            "GET /evenings/{evening}/edit/",
            "POST /evenings/{evening}/act/ act=strike member=owner",
            f"POST {EVENINGS}/ name=Next opponent={{greedy}} deals=1 {FUTURE}",
            f"PATCH {EVENINGS}/{{evening}}/ name=Other",
            f"POST {EVENINGS}/{{past_evening}}/close/",
            f"POST {EVENINGS}/{{evening}}/cancel/",
            f"POST {EVENINGS}/{{evening}}/strike/ member=owner",
        )
    ),
]


def add_to_scene(stage):
    owner, organiser, greedy = stage.people["owner"], stage.people["organiser"], stage.greedy.active_version
    fault = {"seat": 1, "kind": "crash", "message": "secret crash", "explained": "secret crash"}
    table = made_up_table(stage.league, [owner.user, greedy])
    ended = made_up_table(stage.league, [owner.user, greedy], awaits="nobody", fault=fault)
    waiting = made_up_table(stage.league, [owner.user, None], invitation="secret-table-link")
    past, night = (Night(organiser, stage.league.slug, members_only=True) for _ in range(2))
    played, sealed = past.play(owner)[0], night.play(owner)[0]
    close_now(organiser.user, past.row)
    BotDeal.objects.all().delete()  # or another part's worker would play them

    card = "".join(f"%{byte:02X}" for byte in table.game().round.hands[0][0].encode())  # in no page by chance
    stage.names |= {
        "start_game": table.key,
        "ended_table": ended.key,
        "waiting_table": waiting.key,
        "start_id": table.pk,
        "ended_id": ended.pk,
        "waiting_id": waiting.pk,
        "sealed_id": sealed.pk,
        "table_link": waiting.invitation,
        "held_card": card,
        "evening": night.id,
        "past_evening": past.id,
        "past_score": DealScore.objects.get(game=played).pk,
        "sealed_score": DealScore.objects.get(game=sealed).pk,
    }
    stage.secrets |= {
        table.seed: set(),
        "secret crash": set(),
        sealed.seed: set(),
        played.seed: audience(LEAGUE, stage.setting),
        waiting.invitation: OWNER,
    }
