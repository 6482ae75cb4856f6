from datetime import timedelta

from django.core.cache import cache
from django.utils import timezone

from arena.bots.models import Bot
from arena.bots.store import store_program
from arena.grades.gradebook.awards import add_column
from arena.grades.milestones import adjusting
from arena.grades.models import Milestone
from arena.leagues.models import League
from arena.matches.models import Match
from arena.roster.importing import Options, import_students
from arena.roster.reading.files import read_rows
from arena.roster.reading.students import find_layout, read_students
from arena.similarity.models import SimilarityReport
from bots_sandbox import Program
from tests.arena.access import (
    ANYONE,
    LEAGUE,
    ORGANISER,
    OWNER,
    OWNER_OR_STAFF,
    SITE,
    STAFF,
)
from tests.arena.grades.terms import add_marks_column, give_mark, set_milestone
from tests.arena.helpers.results import claimed, finish, made_up_version
from tests.arena.helpers.steps import advance_milestones

PAGES, API = "/leagues/{slug}", "/api/v1/leagues/{slug}"
FUTURE = "2099-01-01T12:00"
STUDENTS = {"member", "owner"}
CLASS_LIST = b"Student id,Name,E-mail\nsecret-id,Hidden Realname,real@example.org\n2,Nenad Odsutni,\n"
TYPED_MARK = "marks[0]student=row-{row} marks[0]points=1 marks[0]revision=0"

TABLE = [
    *(
        (f"GET {path}", LEAGUE, ANYONE)
        for path in (
            f"{PAGES}/course/",
            f"{PAGES}/milestones/{{open}}/",
            f"{PAGES}/milestones/{{graded}}/",
            f"{API}/milestones/",
            f"{API}/milestones/{{graded}}/",
            f"{API}/milestones/{{graded}}/results/",
        )
    ),
    ("GET /enrol/{personal}/", SITE, ANYONE),
    ("GET /assist/{assist}/", SITE, ANYONE),
    (f"GET {API}/milestones/{{open}}/practice/", LEAGUE, STUDENTS),
    (f"POST {API}/milestones/{{open}}/pin/ version=", LEAGUE, STUDENTS),
    (f"POST {API}/milestones/{{open}}/pin/ bot={{bot}} version=1", LEAGUE, OWNER),
    (f"POST {API}/milestones/{{open}}/practice/", LEAGUE, OWNER),
    (f"POST {PAGES}/milestones/{{open}}/mine/ act=practise", LEAGUE, OWNER),
    *(
        (request, LEAGUE, STAFF)
        for request in (
            *(f"GET {PAGES}/{page}/" for page in ("roster", "gradebook", "log", "reference-bots")),
            *(f"GET {PAGES}/{page}/" for page in ("members", "sources", "closing-runs")),
            *(
                f"GET {API}/{route}/"
                for route in ("roster", "gradebook", "gradebook/csv", "log", "similarity")
            ),
            f"GET {PAGES}/roster/preview/{{draft}}/",
            f"GET {PAGES}/roster/links.csv",
            f"POST {PAGES}/roster/{{row}}/ act=renew",
            f"GET {PAGES}/milestones/{{graded}}/students/{{student}}/",
            f"POST {PAGES}/milestones/{{open}}/students/{{student}}/ act=extend extension-until={FUTURE}",
            f"POST {API}/milestones/{{open}}/extend/ member=owner until={FUTURE}",
            f"POST {API}/milestones/{{graded}}/override/ member=owner points=1 reason=Ill",
            f"POST {API}/milestones/{{graded}}/regrade/ member=owner",
            f"GET {PAGES}/gradebook/columns/{{marks}}/marks/",
            f"GET {PAGES}/gradebook/columns/{{marks}}/marks/sheet.csv",
            f"GET {PAGES}/gradebook/columns/{{marks}}/marks/preview/{{marks_draft}}/",
            f"GET {PAGES}/gradebook/documents/{{with_report}}/1/",
            f"GET {API}/gradebook-columns/{{marks}}/marks/",
            f"PUT {API}/gradebook-columns/{{marks}}/marks/ {TYPED_MARK}",
            f"GET {API}/gradebook-columns/",
            f"GET {API}/gradebook-columns/{{column}}/",
            f"POST {API}/gradebook-columns/{{column}}/recount/",
            f"POST {PAGES}/gradebook/columns/{{column}}/ act=recount",
            f"GET {PAGES}/likeness/{{version}}/{{greedys_version}}/",
            f"POST {API}/similarity/",
            "POST /bots/{reference}/reference/ reference=no",
            "GET /bots/{reference}/versions/1/source/",
            "GET /matches/{graded_match}/",
            "GET /api/v1/matches/{graded_match}/record/",
        )
    ),
    *(
        (request, LEAGUE, ORGANISER)
        for request in (
            f"GET {PAGES}/years/",
            f"POST {PAGES}/archive/ archived=no",
            f"DELETE {API}/archive/",
            f"POST {API}/copy/ name=Next",
            f"POST {PAGES}/delete/ typed_name=Secret+league",
            f"POST {PAGES}/roster/act/ act=open",
            f"POST {PAGES}/reference-bots/ house_bots=greedy",
            f"GET {PAGES}/milestones/new/",
            f"GET {PAGES}/milestones/forecast/?opponent={{greedy}}&games=100&win_share=50",
            f"GET {PAGES}/milestones/{{open}}/edit/",
            f"POST {PAGES}/milestones/{{graded}}/act/ act=release",
            f"POST {API}/milestones/ name=New opponent={{greedy}} points=1 due_at={FUTURE}",
            f"PATCH {API}/milestones/{{open}}/ points=2",
            f"DELETE {API}/milestones/{{open}}/",
            f"POST {API}/milestones/{{graded}}/release/",
            f"POST {API}/gradebook-columns/ name=New closing_run={{run}}",
            f"DELETE {API}/gradebook-columns/{{column}}/",
            f"PATCH {API}/gradebook-columns/{{marks}}/ published=true",
            f"POST {PAGES}/gradebook/columns/{{marks}}/marks/act/ act=hide",
            f"POST {PAGES}/base-files/{{base_file}}/remove/",
        )
    ),
    (f"POST {PAGES}/base-files/", LEAGUE, set()),  # it brings no file
    ("POST /enrol/{personal}/", SITE, ANYONE - OWNER_OR_STAFF),
    *((f"GET /admin/{page}", SITE, set()) for page in ("", "login/", "people/", "jsi18n/")),
    *(
        (request, SITE, set())
        for request in (
            "GET /leagues/other/milestones/{graded}/",
            "GET /leagues/other/milestones/{graded}/students/{student}/",
            "GET /api/v1/leagues/other/milestones/{graded}/results/",
            "GET /leagues/other/likeness/{version}/{greedys_version}/",
            "POST /leagues/other/roster/{row}/ act=renew",
            "DELETE /api/v1/leagues/other/gradebook-columns/{column}/",
            "GET /api/v1/leagues/other/gradebook-columns/{marks}/marks/",
            "GET /leagues/other/gradebook/documents/{with_report}/1/",
        )
    ),
]


def add_to_scene(stage):
    league, organiser, owner = stage.league, stage.people["organiser"], stage.people["owner"].user
    rows = read_rows(CLASS_LIST)
    import_students(organiser.user, league, read_students(rows, find_layout(rows)), Options())
    league.roster.filter(student_id="secret-id").update(user=owner)
    cache.set(f"class-list-{league.pk}-draft", CLASS_LIST)
    League.objects.filter(pk=league.pk).update(assistant_invitation="for-an-assistant")
    absent = league.roster.get(user=None)

    reference = made_up_version(league, organiser.user, "model answer").bot
    source = stage.greedy.active_version.source
    reference.versions.update(source=source, built=source)
    Bot.objects.filter(pk=reference.pk).update(is_reference=True)

    graded = set_milestone(organiser, league, name="Graded", games=8)
    advance_milestones()
    Milestone.objects.filter(pk=graded.pk).update(due_at=timezone.now() - timedelta(microseconds=1))
    graded.results.update(wake_at=timezone.now())
    advance_milestones()
    match = Match.objects.get(kind=Match.Kind.MILESTONE)
    finish(claimed(match), 8)
    advance_milestones()
    advance_milestones()
    adjusting.override(organiser.user, graded, owner, 3, "secret reason", above_maximum=False)

    version, greedys = stage.bot.active_version.pk, stage.greedy.active_version.pk
    SimilarityReport.objects.update(
        status="finished",
        ended_at=timezone.now(),
        groups=[[[greedys, version, 0.8, False], [version, greedys, 0.8, False]]],
    )
    column = add_column(organiser.user, league, {"name": "Final", "closing_run_id": stage.names["run"]})
    league.gradebook_columns.update(settled_at=timezone.now())
    marks = add_marks_column(organiser, league)
    give_mark(organiser, marks, "Hidden Realname", 7, "secret comment")
    cache.set(f"class-list-{league.pk}-marks-draft", b"Student id,Mark\n2,5\n")
    with_report = store_program(
        Program({"bot.py": b"pass", "report.pdf": b"secret report"}, "python", "bot.py")
    )
    stage.names |= {
        "marks": marks.pk,
        "marks_draft": "marks-draft",
        "with_report": reference.versions.create(number=2, source=with_report, status="rejected").pk,
        "graded": graded.pk,
        "graded_match": match.pk,
        "open": set_milestone(organiser, league, name="Open").pk,
        "student": owner.pk,
        "row": absent.pk,
        "personal": absent.invitation,
        "assist": "for-an-assistant",
        "draft": "draft",
        "reference": reference.pk,
        "version": version,
        "greedys_version": greedys,
        "column": column.pk,
        "base_file": league.base_files.create(name="base.py", hashes=b"").pk,
    }
    stage.secrets |= {
        **dict.fromkeys(
            ["Hidden Realname", "secret-id", "real@example.org", "secret reason"], OWNER_OR_STAFF
        ),
        **dict.fromkeys([absent.invitation, "secret comment", "secret report"], STAFF),
        "for-an-assistant": ORGANISER,
        graded.current_deals.seed: ORGANISER,  # in the answer to its release
        match.seed: STAFF,
    }
