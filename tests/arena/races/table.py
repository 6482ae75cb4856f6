"""Every write of the API. `sending.py` says how a request is written, and `scene.py` what its names are."""

from typing import NamedTuple

COPIES = 3
FUTURE = "2099-01-01T12:00"
API = "/api/v1"
LEAGUE = f"{API}/leagues/{{slug}}"
CLUB = f"{API}/leagues/club"
BOT = f"{API}/bots/{{bot}}"
OPEN, GRADED = f"{LEAGUE}/milestones/{{open}}", f"{LEAGUE}/milestones/{{graded}}"
COMING, RUNNING = f"{API}/tournaments/{{coming}}", f"{API}/tournaments/{{running}}"
SELECTIVE, SERIES = f"{API}/tournaments/{{selective}}", f"{API}/series/{{series}}"


def delete_account(name):
    return f"{name} POST /accounts/delete/ proof={name}"


def delete_league(slug):
    return f"teacher POST /leagues/{slug}/delete/ typed_name=Class"


def remove_member(name):
    return f"teacher DELETE {LEAGUE}/members/{{{name}_member}}/"


class Write(NamedTuple):
    request: str
    accepted: int | None
    """How many of `COPIES` copies succeed. None if a repeat may succeed too, without doing anything."""
    against: tuple[str, ...] = ()
    """The deletions of what it writes to, besides its league's."""
    first: tuple[str, ...] = ()
    """Sent beforehand, such as to leave one place under a limit."""
    league: str | None = "{slug}"

    @property
    def deletions(self):
        return (*self.against, *([delete_league(self.league)] if self.league else []))


ANA, BORIS, VERA, COLLEAGUE = map(delete_account, ("ana", "boris", "vera", "colleague"))
APPLICANT, STRANGER = delete_account("applicant"), delete_account("stranger")
DELETE_OPEN, DELETE_GRADED = f"teacher DELETE {OPEN}/", f"teacher DELETE {GRADED}/"
DELETE_COLUMN = f"teacher DELETE {LEAGUE}/gradebook-columns/{{column}}/"
CANCEL_COMING, CANCEL_RUNNING = f"teacher POST {COMING}/cancel/", f"teacher POST {RUNNING}/cancel/"
CANCEL_SELECTIVE, END_SERIES = f"teacher POST {SELECTIVE}/cancel/", f"teacher POST {SERIES}/end/"
CANCEL_RUN = f"teacher POST {LEAGUE}/closing-runs/{{run}}/cancel/"
WITHDRAW = f"teacher POST {COMING}/entries/{{bot}}/withdraw/"
REMOVE_BORIS = f"ana DELETE {BOT}/teammates/boris/"
MARKS = f"{LEAGUE}/gradebook-columns/{{marks}}"
VERAS_MARK = "marks[0]student=user-{vera} marks[0]revision=0 marks[0]points="
DELETE_MARKS, DISCONNECT = f"teacher DELETE {MARKS}/", f"teacher DELETE {LEAGUE}/platform/"
REHEARSE, END_REHEARSAL = f"teacher POST {CLUB}/rehearsal/", f"teacher DELETE {CLUB}/rehearsal/"
NEW_CUP = f"teacher POST {API}/tournaments/ league=club name=Cup format=swiss starts_at={FUTURE}"
NEW_TOKEN = f"ana POST {API}/tokens/"
NEW_TEST = f"ana POST {API}/tests/ new.bot={{bot}} new.version=2 old.bot={{bot}} old.version=1"
NEW_MILESTONE = f"teacher POST {LEAGUE}/milestones/ opponent={{greedy}} points=1 due_at={FUTURE} name="
NEW_COLUMN = f"teacher POST {LEAGUE}/gradebook-columns/ tournament={{finished}} name="
ANNOUNCE = f"teacher POST {CLUB}/announcements/ title=News"
REPEAT_COMING = f"teacher PATCH {COMING}/ name=Other repeat=weekly"
SKIP = f"teacher POST {SERIES}/skip/ date=3"


def setting(change):
    return (f"teacher PATCH {LEAGUE}/ {change}",)


ACCOUNTS_AND_LEAGUES = [
    Write(NEW_TOKEN, 1, (ANA,), first=(NEW_TOKEN,) * 17, league=None),
    Write(f"{NEW_TOKEN} bot={{bot}} expires_at={FUTURE}", 3, (ANA,)),
    Write(f"ana DELETE {API}/tokens/{{token}}/", 1, (ANA,), league=None),
    Write(f"ana PATCH {API}/notices/choices/ digest_only=true", 3, (ANA,), league=None),
    Write(f"colleague POST {API}/leagues/ name=New slug=new-one", 1, (COLLEAGUE,), league=None),
    Write(f"stranger POST {API}/leagues/join/ invitation={{invitation}}", 3, (STRANGER,)),
    Write(f"colleague PATCH {LEAGUE}/ is_public=true", 3, (COLLEAGUE,)),
    Write(f"colleague POST {LEAGUE}/invitation/", 3),
    Write(f"teacher PATCH {LEAGUE}/members/{{vera_member}}/ role=owner", 3, (VERA,)),
    Write(f"teacher PATCH {LEAGUE}/members/{{teacher_member}}/ role=player", 1, (COLLEAGUE,)),
    Write(remove_member("ana"), 1, (ANA, BORIS)),
    Write(f"teacher POST {CLUB}/archive/", 3, league="club"),
    Write(f"teacher DELETE {API}/leagues/archived/archive/", 3, league="archived"),
    Write(f"colleague POST {CLUB}/copy/ name=Next", 3, (COLLEAGUE,), league="club"),
    Write(f"teacher PUT {LEAGUE}/test-quota/ minutes_a_day=5", 3),
]
BOTS_AND_MATCHES = [
    Write(f"vera POST {API}/bots/ name=new league={{slug}} text=pass", 3, (VERA, remove_member("vera"))),
    Write(
        f"boris POST {BOT}/versions/ text=pass", 1, (BORIS, ANA, REMOVE_BORIS), setting("uploads_an_hour=1")
    ),
    Write(
        f"vera PATCH {API}/bots/{{veras_bot}}/ name=new description=Mine source_is_public=true", 3, (VERA,)
    ),
    Write(
        f"vera PATCH {API}/bots/{{veras_bot}}/ retired=false",
        3,
        (VERA, remove_member("vera")),
        first=(f"vera PATCH {API}/bots/{{veras_bot}}/ retired=true",),
    ),
    Write(f"teacher PATCH {BOT}/ disqualified=true", 3, (ANA,)),
    Write(f"vera POST {API}/bots/join/ invitation={{team}}", 3, (VERA, ANA, remove_member("vera"))),
    Write(f"ana DELETE {BOT}/teammates/ana/", 1, (ANA, BORIS)),
    Write(f"ana POST {BOT}/versions/2/analysis/", 3, (ANA,)),
    Write(
        f"ana POST {API}/matches/ bots={{bot}} bots={{veras_bot}}",
        1,
        (VERA,),
        setting("friendlies_an_hour=1"),
    ),
    Write(f"teacher POST {API}/matches/{{failed}}/retry/", 1),
    Write(NEW_TEST, 2, (ANA,)),
    Write(f"ana POST {API}/tests/{{test}}/stop/", 3, (ANA,)),
]
COURSES = [
    Write(f"teacher POST {LEAGUE}/roster/ file=Student+id,Name%0A2,Mila+Nova", 3),
    Write(f"teacher POST {LEAGUE}/similarity/", 3),
    Write(
        f"teacher POST {LEAGUE}/closing-runs/ games=1",
        1,
        (VERA,),
        (CANCEL_RUN, *setting("uploads_frozen=true")),
    ),
    Write(CANCEL_RUN, 3),
    Write(NEW_MILESTONE + "New", 1),
    Write(f"teacher PATCH {OPEN}/ points=2", 3, (DELETE_OPEN,)),
    Write(DELETE_GRADED, 1, (VERA,)),
    Write(f"teacher POST {OPEN}/extend/ member=ana team=true until={FUTURE}", 3, (DELETE_OPEN, ANA)),
    Write(f"teacher POST {GRADED}/override/ member=vera points=1 reason=Ill", 3, (DELETE_GRADED, VERA)),
    Write(f"teacher POST {GRADED}/regrade/ member=vera", 3, (DELETE_GRADED, VERA)),
    Write(f"teacher POST {GRADED}/release/", 3, (DELETE_GRADED,)),
    Write(f"ana POST {OPEN}/pin/ bot={{bot}} version=1", 3, (DELETE_OPEN, ANA)),
    Write(f"vera POST {OPEN}/practice/", 1, (DELETE_OPEN, VERA)),
    Write(NEW_COLUMN + "New", 1),
    Write(DELETE_COLUMN, 1),
    Write(f"teacher POST {LEAGUE}/gradebook-columns/{{column}}/recount/", 3, (DELETE_COLUMN,)),
    Write(f"teacher PATCH {MARKS}/ published=true", 3, (DELETE_MARKS,)),
    Write(
        f"colleague PUT {MARKS}/marks/ {VERAS_MARK}7 marks[0]comment=Good", 3, (DELETE_MARKS, VERA, COLLEAGUE)
    ),
    Write(f"teacher POST {MARKS}/marks/ file=Member,Mark%0Avera,5", 3, (DELETE_MARKS, VERA)),
    Write(f"teacher POST {LEAGUE}/platform/ send_all_again=true", 3, (DISCONNECT,)),
    Write(DISCONNECT, 3),
    Write(REHEARSE, 1, league="club"),
    Write(
        f"teacher POST {CLUB}/rehearsal/advance/ step=0",
        1,
        (END_REHEARSAL,),
        (NEW_CUP, REHEARSE),
        league=None,
    ),
    Write(END_REHEARSAL, 1, first=(REHEARSE,), league=None),
]
TOURNAMENTS = [
    Write(f"teacher POST {API}/tournaments/ league={{slug}} name=Cup format=swiss starts_at={FUTURE}", 3),
    Write(REPEAT_COMING, 3, (CANCEL_COMING,)),
    Write(f"teacher POST {COMING}/start/", None, (CANCEL_COMING, WITHDRAW)),
    Write(CANCEL_RUNNING, 1),
    Write(f"teacher POST {RUNNING}/pause/", 1, (CANCEL_RUNNING,)),
    Write(f"teacher POST {API}/tournaments/{{paused}}/resume/", 1),
    Write(f"teacher POST {RUNNING}/reveal/ match={{played}}", 3, (CANCEL_RUNNING,)),
    Write(f"teacher POST {RUNNING}/rerun/ match={{stuck}}", 1, (CANCEL_RUNNING,)),
    Write(f"teacher POST {RUNNING}/award/ match={{stuck}} bot={{stuck_bot}}", 1, (CANCEL_RUNNING,)),
    Write(f"vera POST {COMING}/entries/ bot={{veras_bot}}", 1, (CANCEL_COMING, remove_member("vera"))),
    Write(f"ana PATCH {COMING}/entries/{{bot}}/ pinned_version=1", 3, (WITHDRAW, CANCEL_COMING)),
    Write(f"teacher PATCH {COMING}/entries/{{bot}}/ deadline={FUTURE}", 3, (WITHDRAW,)),
    Write(f"teacher PATCH {COMING}/entries/{{bot}}/ guest=true hand_seed=1", 3, (WITHDRAW, CANCEL_COMING)),
    Write(f"teacher POST {COMING}/seeding/ bots={{greedy}} bots={{bot}}", 3, (WITHDRAW, CANCEL_COMING)),
    Write(WITHDRAW, 1, (CANCEL_COMING,)),
    Write(f"teacher POST {RUNNING}/entries/{{veras_bot}}/disqualify/", 1, (remove_member("vera"),)),
    Write(f"teacher PATCH {SERIES}/ points=3", 3, (END_SERIES,)),
    Write(f"teacher POST {SERIES}/move/ date=3 starts_at={FUTURE}", 3, (END_SERIES, SKIP)),
    Write(SKIP, 3, (END_SERIES,)),
    Write(f"teacher POST {SERIES}/restore/ date=3", 3, (END_SERIES,), first=(SKIP,)),
    Write(f"teacher POST {SERIES}/seasons/", 1, (END_SERIES,)),
    Write(END_SERIES, 3),
]
CONTESTS = [
    Write(f"teacher PATCH {LEAGUE}/page/ text=Rules", 3),
    Write(ANNOUNCE, 1, first=(ANNOUNCE,) * 19, league="club"),
    Write(f"stranger POST {CLUB}/entry/", 3, (STRANGER,), league="club"),
    Write(f"vera POST {LEAGUE}/entry/", 3, (VERA,)),
    Write(f"applicant POST {CLUB}/entry/withdraw/", 1, (APPLICANT,), league="club"),
    Write(
        f"teacher POST {CLUB}/applications/{{league_application}}/decide/ approve=true",
        3,
        (APPLICANT,),
        league="club",
    ),
    Write(f"teacher PATCH {COMING}/page/ text=Rules", 3, (CANCEL_COMING,)),
    Write(f"teacher POST {COMING}/announcements/ title=News", 3, (CANCEL_COMING,)),
    Write(f"ana POST {SELECTIVE}/entry/ bot={{bot}}", 3, (ANA, CANCEL_SELECTIVE)),
    Write(f"vera POST {SELECTIVE}/entry/withdraw/ bot={{veras_bot}}", 1, (VERA, CANCEL_SELECTIVE)),
    Write(
        f"teacher POST {SELECTIVE}/applications/{{tournament_application}}/decide/ approve=true",
        3,
        (VERA, CANCEL_SELECTIVE),
    ),
]
WEBHOOK = f"{LEAGUE}/webhooks/{{webhook}}"
DELETE_WEBHOOK = f"teacher DELETE {WEBHOOK}/"
WEBHOOKS = [
    Write(
        f"colleague POST {LEAGUE}/webhooks/ url=https://example.test/2 events=announcement", 1, (COLLEAGUE,)
    ),
    Write(f"teacher PATCH {WEBHOOK}/ is_enabled=false", 3, (DELETE_WEBHOOK,)),
    Write(f"teacher POST {WEBHOOK}/test/", 3, (DELETE_WEBHOOK,)),
    Write(f"teacher POST {LEAGUE}/announcements/ title=News", 3, (DELETE_WEBHOOK,)),
    Write(DELETE_WEBHOOK, 1),
]

TABLES, EVENING = f"{API}/tables", f"{LEAGUE}/evenings/{{evening}}"
EVENING_TIMES = f"opens_at={FUTURE} closes_at=2099-01-02T12:00"
CLOSE_EVENING, CANCEL_EVENING = f"teacher POST {EVENING}/close/", f"teacher POST {EVENING}/cancel/"
REPEAT_EVENING = f"teacher PATCH {LEAGUE}/evenings/{{coming_evening}}/ repeat=weekly"
CANCEL_COMING_EVENING = f"teacher POST {LEAGUE}/evenings/{{coming_evening}}/cancel/"
LEAVE_WAITING, LEAVE_PLAYING = (f"vera POST {TABLES}/{{{name}}}/leave/" for name in ("waiting", "playing"))
PLAY = [
    Write(f"vera POST {TABLES}/ league={{slug}} seats=me seats={{greedy}}", 1, (VERA, remove_member("vera"))),
    Write(f"boris POST {TABLES}/ evening={{evening}}", 3, (BORIS, CLOSE_EVENING, CANCEL_EVENING)),
    Write(f"ana POST {TABLES}/join/ invitation={{table_link}}", 3, (ANA, LEAVE_WAITING)),
    Write(f"vera POST {TABLES}/{{playing}}/answers/ id=1 card={{held_card}}", 1, (BORIS, LEAVE_PLAYING)),
    Write(f"vera POST {TABLES}/{{waiting}}/hand-over/ seat=1", 3, (LEAVE_WAITING,)),
    Write(f"vera POST {TABLES}/{{playing}}/take-back/", 3, (VERA,)),
    Write(f"boris POST {TABLES}/{{ended}}/rematch/", 3, (VERA, BORIS)),
    Write(LEAVE_PLAYING, 1, (BORIS,)),
    Write(
        f"teacher POST {LEAGUE}/evenings/ name=Next opponent={{greedy}} deals=1 {EVENING_TIMES}",
        3,
    ),
    Write(f"teacher PATCH {EVENING}/ name=Other", 3, (CANCEL_EVENING,)),
    Write(REPEAT_EVENING, 3, (CANCEL_COMING_EVENING,)),
    Write(CLOSE_EVENING, 3, (VERA,)),
    Write(CANCEL_EVENING, 3, (VERA,)),
    Write(f"teacher POST {EVENING}/strike/ member=vera", 3, (VERA, CLOSE_EVENING)),
]
TABLE = [*ACCOUNTS_AND_LEAGUES, *WEBHOOKS, *BOTS_AND_MATCHES, *COURSES, *TOURNAMENTS, *CONTESTS, *PLAY]

ANNOUNCEMENT = "/leagues/{slug}/announcements/{announcement}/"
CORRECT, RETRACT = (f"teacher POST {ANNOUNCEMENT} {fields}" for fields in ("title=Other", "delete=yes"))
PAGE_WRITES = [Write(CORRECT, 3, (RETRACT, DELETE_WEBHOOK)), Write(RETRACT, 1, (DELETE_WEBHOOK,))]
"""Those that the API lacks."""
