from arena.lti.models import Course, Identity, Platform, SigningKey
from tests.arena.access import ANYONE, LEAGUE, ORGANISER, OWNER, SITE, STAFF
from tests.learning_platform import key_pair

PAGE, API = "/leagues/{slug}/platform/", "/api/v1/leagues/{slug}/platform/"

# What needs a platform's signature, or an operator, is tried in tests/arena/lti.
TABLE = [
    ("GET /lti/keys/", SITE, ANYONE),
    ("GET /lti/login/?iss=https://moodle.example&login_hint=1", SITE, ANYONE),
    ("GET /lti/frames/guess/", SITE, ANYONE),
    *(
        (request, SITE, set())
        for request in (
            "POST /lti/launch/ state=guess id_token=guess",
            "GET /lti/register/guess/",
            "GET /lti/arrivals/guess/",
            "GET /lti/platforms/",
            "POST /lti/platforms/ act=replace_key",
            "POST /lti/platforms/{platform}/ act=remove",
        )
    ),
    ("POST /lti/identities/{identity}/unlink/ ask_first=yes", SITE, OWNER),
    *(
        (request, LEAGUE, STAFF)
        for request in (f"GET {PAGE}", f"POST {PAGE} act=update", f"GET {API}", f"POST {API}")
    ),
    (f"POST {PAGE} act=match", LEAGUE, STAFF),
    *((f"POST {PAGE} act={act} player={{auditor}}", LEAGUE, STAFF) for act in ("auditor", "not_auditor")),
    *((request, LEAGUE, ORGANISER) for request in (f"POST {PAGE} act=disconnect", f"DELETE {API}")),
]


def add_to_scene(stage):
    private_pem, public_pem = key_pair("the site's")
    SigningKey.objects.create(pk=1, private_pem=private_pem, public_pem=public_pem)
    platform = Platform.objects.create(name="Moodle", issuer="https://moodle.example", client_id="1")
    Course.objects.create(platform=platform, league=stage.league, title="Secret course")
    identity = Identity.objects.create(
        platform=platform, subject="secret subject", user=stage.people["owner"].user
    )
    stage.names |= {"platform": platform.pk, "identity": identity.pk, "auditor": identity.user_id}
    stage.secrets |= {"Secret course": STAFF, "secret subject": OWNER, private_pem.split()[5]: set()}
