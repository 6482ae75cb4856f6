"""Requests that overlap, on PostgreSQL. Each is also checked for a 500 and for its order of locks."""

import itertools
import threading
from concurrent.futures import wait
from types import SimpleNamespace

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from arena.accounts import outbox
from arena.accounts.models import User
from arena.bots.deadlines import wait_for_uploads
from arena.bots.models import Bot, Check, Version
from arena.grades.milestones.grading import advance_milestones
from arena.grades.models import Award, GradebookColumn, Mark, Milestone, MilestoneTrial, Result
from arena.jobs.dispatcher import send_jobs
from arena.jobs.models import Host
from arena.jobs.tasks import KINDS
from arena.leagues.models import League
from arena.lti.entering import unlink_account
from arena.lti.models import Course, CourseMember, Exchange, Identity, Platform
from arena.lti.protocol.launches import NoncesUsedOnce
from arena.lti.tasks import queue_exchange
from arena.matches.batches.running import advance
from arena.matches.models import Match
from arena.operations.setup import fill_site
from arena.play.models import HumanGame
from arena.privacy.league_deletion import clear_deleted_leagues
from arena.roster.invitations import send_links
from arena.roster.models import Student
from tests.arena.helpers.results import finish, rated_match
from tests.arena.helpers.steps import settle_columns
from tests.arena.races.courses import (
    LIKE_NENAD,
    arrival,
    course_now,
    drop_and_suspend,
    exchange_of_a_mark,
    import_of,
    list_read,
    match,
)
from tests.arena.races.database import SavedRows, row_counts
from tests.arena.races.rules import broken_rules
from tests.arena.races.scene import CROWD, build_scene
from tests.arena.races.sending import TIMEOUT_SECONDS, Halts, Sender
from tests.arena.races.table import (
    ANA,
    API,
    BORIS,
    CANCEL_COMING,
    CANCEL_COMING_EVENING,
    CANCEL_EVENING,
    CANCEL_SELECTIVE,
    CLOSE_EVENING,
    CLUB,
    COLLEAGUE,
    COMING,
    COPIES,
    CORRECT,
    DELETE_GRADED,
    DELETE_OPEN,
    DISCONNECT,
    GRADED,
    LEAGUE,
    LEAVE_PLAYING,
    MARKS,
    NEW_COLUMN,
    NEW_CUP,
    NEW_MILESTONE,
    OPEN,
    PAGE_WRITES,
    REHEARSE,
    REMOVE_BORIS,
    REPEAT_COMING,
    REPEAT_EVENING,
    RETRACT,
    STRANGER,
    TABLE,
    TABLES,
    VERA,
    VERAS_MARK,
    delete_account,
    delete_league,
    remove_member,
    setting,
)

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="run by `make test-servers`")
each_write = pytest.mark.parametrize(
    "write", [*TABLE, *PAGE_WRITES], ids=lambda write: write.request.replace(API, "")
)
DELETE_LEAGUE = delete_league("{slug}")
each_kind_of_date = pytest.mark.parametrize(
    ("table", "repeat", "cancel"),
    [
        ("tournaments_tournament", REPEAT_COMING, CANCEL_COMING),
        ("evenings_evening", REPEAT_EVENING, CANCEL_COMING_EVENING),
    ],
    ids=["tournament", "evening"],
)


class Site(Sender):
    def __init__(self):
        super().__init__(*build_scene())
        self.saved = SavedRows("scene")

    def reset(self, *first):
        """Puts the scene back, and sends these requests."""
        self.saved.restore()
        Host.objects.update(seen_at=timezone.now())
        for answer in self.in_turn(*first):
            assert answer.accepted, answer

    def every_overlap(self, one, other):
        """Yields the two answers after each way for two requests to overlap."""
        for overlap in (
            lambda: self.at_once(one, other),
            lambda: self.overtaken(one, other),
            lambda: self.overtaken(other, one)[::-1],
        ):
            self.reset()
            answers = overlap()
            assert broken_rules() == []
            yield answers


@pytest.fixture(scope="module")
def site(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        before = SavedRows("before")
        try:
            if not League.objects.exists():  # a test that commits leaves every table empty
                fill_site()
            site = Site()
            yield site
            site.close()
            site.saved.discard()
        finally:
            before.restore()
            before.discard()


@pytest.fixture
def db(site):
    """Stands in for pytest-django's, whose transaction would hide the scene from the threads."""


def accepted(answers):
    return sum(answer.accepted for answer in answers)


@each_write
def test_a_write_sent_several_times_at_once_ends_as_if_sent_in_turn(site, write):
    outcomes = []
    for send in (site.in_turn, site.at_once):
        site.reset(*write.first)
        answers = send(*[write.request] * COPIES)
        assert accepted(answers) in ([write.accepted] if write.accepted else range(1, COPIES + 1)), (
            send.__name__,
            answers,
        )
        outcomes.append(row_counts())
    assert outcomes[1] == outcomes[0]
    assert broken_rules() == []


@each_write
def test_a_write_against_the_deletion_of_what_it_writes_to(site, write):
    for deletion in write.deletions:
        site.reset(*write.first)
        answers = site.overtaken(write.request, deletion)
        assert answers[1].status in (200, 204, 302), answers
        assert broken_rules() == [], deletion
    site.reset(*write.first)
    site.overtaken(write.request, *write.deletions, at="after_writing")
    assert broken_rules() == []
    site.reset(*write.first)
    site.at_once(write.request, *write.deletions)
    assert broken_rules() == []


@each_kind_of_date
def test_a_date_that_gets_a_series_while_it_is_being_locked_is_still_locked_after_it(
    site, table, repeat, cancel
):
    site.reset()
    series_is_held, date_is_held, sent = threading.Event(), threading.Event(), []

    def hold_the_series():
        series_is_held.set()
        assert date_is_held.wait(TIMEOUT_SECONDS)

    def repeat_and_delete():
        assert site.start(repeat).result(TIMEOUT_SECONDS).accepted
        sent.append(site.start(DELETE_LEAGUE, Halts(table, before=hold_the_series)))
        assert series_is_held.wait(TIMEOUT_SECONDS)

    cancelling = site.start(cancel, Halts(table, before=repeat_and_delete, after=date_is_held.set))
    wait([cancelling], TIMEOUT_SECONDS)
    assert sent[0].result(TIMEOUT_SECONDS).status == 302
    assert not cancelling.result(0).accepted
    assert broken_rules() == []


@each_kind_of_date
def test_no_series_is_made_once_its_leagues_deletion_has_locked_the_others(site, table, repeat, cancel):
    site.reset()
    deletion, repetition = site.interrupted(DELETE_LEAGUE, repeat, at="tournaments_series")
    assert (deletion.status, repetition.status) == (302, 404)


@pytest.mark.parametrize(
    ("act", "deletion"),
    [
        (LEAVE_PLAYING, DELETE_LEAGUE),
        (CLOSE_EVENING, VERA),
        (CANCEL_EVENING, VERA),
        (CANCEL_SELECTIVE, VERA),
        (REPEAT_COMING, DELETE_LEAGUE),
        (CORRECT, DELETE_LEAGUE),
        (RETRACT, DELETE_LEAGUE),
    ],
)
def test_a_deletion_can_come_after_any_statement_of_an_act(site, act, deletion):
    for number in itertools.count(1):
        site.reset()
        if not (answers := site.interrupted(act, deletion, at=number)):
            break
        assert answers[1].status == 302
        assert broken_rules() == [], number
    assert number > 2


def test_one_player_joins_a_rematch_while_the_other_closes_it(site):
    site.reset(f"boris POST {TABLES}/{{ended}}/rematch/")
    leave = f"boris POST {TABLES}/{HumanGame.objects.latest('pk').pk}/leave/"
    answers = site.interrupted(leave, f"vera POST {TABLES}/{{ended}}/rematch/", at="play_humangame")
    assert accepted(answers) == 2


def test_an_upload_does_not_outlive_its_account(site):
    for _answers in site.every_overlap(f"vera POST {API}/bots/ name=new league=basic text=pass", VERA):
        assert "vera" not in [each["name"] for each in site.read("teacher", "leagues/{slug}/members/")]
        assert site.read("teacher", "leagues/basic/members/") == []
        assert all(bot["retired"] for bot in site.read("teacher", "bots/") if bot["name"] == "new")


def test_an_upload_keeps_its_source_when_the_same_one_is_erased_with_an_account(site):
    site.reset(upload_as_student("first"))
    Check.objects.update(status="finished")  # nothing needs the source any more
    upload = f"vera POST {API}/bots/{{veras_bot}}/versions/ text=pass"
    assert accepted(site.overtaken(upload, delete_account("student0"), at="before_locking")) == 2
    source = site.people["vera"].api.get(f"{API}/bots/{site.names['veras_bot']}/versions/2/source/")
    assert source.status_code == 200


def test_someone_who_has_just_been_taken_out_of_a_team_adds_no_version(site):
    site.reset()
    upload, _removal = site.overtaken(f"boris POST {API}/bots/{{bot}}/versions/ text=pass", REMOVE_BORIS)
    assert not upload.accepted
    assert len(site.read("ana", "bots/{bot}/")["versions"]) == 2


def test_a_revoked_personal_link_claims_no_row(site):
    renewal = "teacher POST /leagues/{slug}/roster/{row}/ act=renew"
    for _answers in site.every_overlap("stranger POST /enrol/{personal}/", renewal):
        [row] = site.read("teacher", "leagues/{slug}/roster/")
        assert row["member"] is None
        assert site.names["personal"] not in row["invitation"]


def test_a_personal_link_does_not_bring_a_removed_row_back(site):
    removal = "teacher POST /leagues/{slug}/roster/{row}/ act=remove"
    for _answers in site.every_overlap("stranger POST /enrol/{personal}/", removal):
        assert site.read("teacher", "leagues/{slug}/roster/") == []


def test_one_of_eight_gets_a_personal_link_that_all_use(site):
    site.reset()
    site.at_once(*(f"{name} POST /enrol/{{personal}}/" for name in CROWD[:8]))
    pages = [site.people[name].browser.get(f"/enrol/{site.names['personal']}/") for name in CROWD[:8]]
    assert sorted(page.status_code for page in pages) == [200] * 7 + [302]


def test_one_of_eight_joins_a_team_of_nine(site):
    def join(name):
        return f"{name} POST {API}/bots/join/ invitation={{team}}"

    site.reset(*map(join, CROWD[:7]))
    assert accepted(site.at_once(*map(join, CROWD[7:]))) == 1
    assert len(site.read("ana", "bots/{bot}/")["teammates"]) == 9


def upload_as_student(name):
    return f"student0 POST {API}/bots/ league={{slug}} text=pass name={name}"


def students_bots(site):
    return [bot for bot in site.read("student0", "bots/") if bot["owner"] == "student0"]


def test_two_of_six_bots_come_back_at_a_limit_of_two(site):
    site.reset(*map(upload_as_student, "abcdef"))
    changes = [f"student0 PATCH {API}/bots/{bot['id']}/ retired=" for bot in students_bots(site)]
    assert accepted(site.in_turn(*(each + "true" for each in changes), *setting("most_bots=2"))) == 7
    assert accepted(site.at_once(*(each + "false" for each in changes))) == 2
    assert sum(not bot["retired"] for bot in students_bots(site)) == 2


def test_two_of_six_new_bots_get_in_at_a_limit_of_two(site):
    site.reset(*setting("most_bots=2"))
    assert accepted(site.at_once(*map(upload_as_student, "abcdef"))) == len(students_bots(site)) == 2


def test_one_of_two_bots_gets_a_name_that_both_ask_for(site):
    site.reset(*map(upload_as_student, "ab"))
    renamings = [f"student0 PATCH {API}/bots/{bot['id']}/ name=same" for bot in students_bots(site)]
    assert accepted(site.at_once(*renamings)) == 1


def test_one_of_a_persons_bots_takes_their_place_in_a_tournament(site):
    site.reset(*map(upload_as_student, "abc"))
    entries = [f"student0 POST {COMING}/entries/ bot={bot['id']}" for bot in students_bots(site)]
    assert accepted(site.at_once(*entries)) == 1


def test_one_of_two_milestones_and_two_columns_gets_their_name(site):
    site.reset()
    assert accepted(site.at_once(*[NEW_MILESTONE + "Same", NEW_COLUMN + "Same"] * 2)) == 1
    grades = site.read("teacher", "leagues/{slug}/gradebook/")[0]["grades"]
    assert [each["name"] for each in grades].count("Same") == 1


@pytest.mark.parametrize(("new", "route"), [(NEW_MILESTONE, "milestones"), (NEW_COLUMN, "gradebook-columns")])
def test_one_of_eight_takes_the_last_of_fifty_places(site, new, route):
    site.reset()
    listed = f"leagues/{{slug}}/{route}/"
    site.in_turn(*(f"{new}early{number}" for number in range(len(site.read("teacher", listed)), 49)))
    assert accepted(site.at_once(*(f"{new}late{number}" for number in range(8)))) == 1
    assert len(site.read("teacher", listed)) == 50


def test_two_teammates_delete_their_accounts(site):
    for answers in site.every_overlap(ANA, BORIS):
        assert [answer.status for answer in answers] == [302, 302]
        bot = site.read("teacher", "bots/{bot}/")
        assert (bot["retired"], bot["teammates"]) == (True, [])


def test_of_the_two_organisers_only_one_can_delete_their_account(site):
    for answers in site.every_overlap(delete_account("teacher"), COLLEAGUE):
        assert sorted(answer.status for answer in answers) == [200, 302]  # the form again, with the reason
        remaining = "teacher" if answers[0].status == 200 else "colleague"
        members = site.read(remaining, "leagues/{slug}/members/")
        assert [(each["name"], each["role"]) for each in members if each["is_organiser"]] == [
            (remaining, "owner")
        ]


@pytest.mark.parametrize(
    "other", [DELETE_GRADED, f"teacher POST {GRADED}/override/ member=vera points=1 reason=Ill"]
)
def test_a_milestone_is_deleted_once(site, other):
    for answers in site.every_overlap(DELETE_GRADED, other):
        assert sorted(answer.status for answer in answers) in ([204, 404], [200, 204])
        log = [line["text"] for line in site.read("teacher", "leagues/{slug}/log/")]
        assert log.count("Deleted the milestone Graded, with its grades.") == 1


def test_a_league_is_not_archived_with_a_tournament_that_is_made_meanwhile(site):
    new = f"teacher POST {API}/tournaments/ league=club name=Cup format=swiss starts_at=2099-01-01T12:00"
    for answers in site.every_overlap(f"teacher POST {API}/leagues/club/archive/", new):
        assert accepted(answers) == 1


def test_an_upload_that_a_freeze_overtakes_is_refused(site):
    site.reset()
    upload, _freeze = site.overtaken(
        upload_as_student("late"), f"teacher PATCH {LEAGUE}/ uploads_frozen=true"
    )
    assert (upload.status, students_bots(site)) == (400, [])


def test_of_two_marks_typed_at_once_one_is_stored_and_the_other_is_told(site):
    marks = [
        f"{name} PUT {MARKS}/marks/ {VERAS_MARK}{points}"
        for name, points in (("teacher", 4), ("colleague", 9))
    ]
    for answers in site.every_overlap(*marks):
        assert sorted(answer.status for answer in answers) == [200, 409]
        stored = [
            row["points"] for row in site.read("teacher", "leagues/{slug}/gradebook-columns/{marks}/marks/")
        ]
        assert list(filter(None, stored)) == [4 if answers[0].accepted else 9]


def each_order(site, prepare):
    """Yields the answers after each overlap of two requests, which `prepare` makes in the restored scene."""
    for overlap in (
        site.at_once,
        site.overtaken,
        lambda one, other: site.interrupted(one, other, "leagues_league"),
        lambda one, other: site.overtaken(other, one)[::-1],
        lambda one, other: site.interrupted(other, one, "leagues_league")[::-1],
    ):
        site.reset()
        answers = overlap(*prepare())
        assert broken_rules() == []
        yield answers


@pytest.mark.parametrize("role", ["player", "organiser"])
@pytest.mark.parametrize("act", ["", "act=link"])
def test_the_same_launch_twice_at_once_lets_its_person_in_once(site, role, act):
    def launches():
        page = arrival(site, "stranger", "POST" if act else "GET", role=role, is_linked=not act)
        return [f"{page} {act}"] * 2

    site.reset()
    site.in_turn(*launches())
    in_turn = row_counts()
    for answers in each_order(site, launches):
        assert [each.status for each in answers] == [302, 302]
        assert course_now() == {"stranger": (role, "stranger" if role == "player" else None)}
        assert row_counts() == in_turn


def test_one_of_three_copies_of_a_launch_gets_its_nonce(site):
    site.reset()
    nonces, checked = NoncesUsedOnce(SimpleNamespace(session={})), []
    nonces.save_nonce("once")
    site.at_once(*[lambda: checked.append(nonces.check_nonce("once"))] * 3)
    assert sorted(checked) == [False, False, True]


@pytest.mark.parametrize("second", ["fresh", "other"])
def test_a_launch_that_makes_an_account_twice_at_once_makes_one(site, second):
    def launches():
        page = arrival(site, "stranger", "POST", is_linked=False)
        return [f"{page} act=make username={name}" for name in ("fresh", second)]

    for answers in each_order(site, launches):
        assert [each.status for each in answers] == [302, 302]
        made = User.objects.get(username__in=["fresh", "other"])
        assert (Identity.objects.get().user, course_now()) == (made, {"stranger": ("player", made.username)})


@pytest.mark.parametrize("name", ["stranger", "vera"])
def test_a_launch_and_a_read_of_the_list_give_a_student_one_row(site, name):
    for _answers in each_order(site, lambda: (arrival(site, name), list_read(**{name: "player"}))):
        assert course_now() == {name: ("player", name)}
        assert len(site.read("teacher", "leagues/{slug}/roster/")) == 3


def test_a_list_that_was_asked_for_before_a_launch_does_not_drop_its_student(site):
    site.reset()
    site.overtaken(list_read(), lambda: site.in_turn(arrival(site, "vera")), at="before_locking")
    assert course_now() == {"vera": ("player", "vera")}


@pytest.mark.parametrize("deletion", [delete_league("{slug}"), DISCONNECT, STRANGER])
@pytest.mark.parametrize("act", ["", "act=link", "act=make username=fresh"])
def test_a_launch_against_a_deletion(site, deletion, act):
    def requests():
        return f"{arrival(site, 'stranger', 'POST' if act else 'GET', is_linked=not act)} {act}", deletion

    for answers in each_order(site, requests):
        assert answers[1].status in (204, 302)


@pytest.mark.parametrize("deletion", [delete_league("{slug}"), DISCONNECT, VERA])
@pytest.mark.parametrize("role", ["player", "organiser"])
def test_a_read_of_the_list_against_a_deletion(site, deletion, role):
    def requests():
        site.in_turn(arrival(site, "vera", role="assistant"))
        return list_read(vera=role), deletion

    for answers in each_order(site, requests):
        assert answers[1].status in (204, 302)
        if deletion == VERA:  # or her next account would not be given her role
            assert CourseMember.objects.get(subject="vera").applied_role == ""


def test_a_teacher_who_is_removed_during_a_launch_stays_out(site):
    def requests():
        return arrival(site, "colleague", role="organiser"), remove_member("colleague")

    for _answers in each_order(site, requests):
        assert "colleague" not in [each["name"] for each in site.read("teacher", "leagues/{slug}/members/")]


def test_a_launch_does_not_keep_a_match_from_being_undone(site):
    def requests():
        site.in_turn(arrival(site, "vera", details=LIKE_NENAD))
        site.in_turn(match("vera"))
        assert course_now() == {"vera": ("player", "vera")}
        return arrival(
            site, "vera", details=LIKE_NENAD
        ), "teacher POST /leagues/{slug}/roster/{row}/ act=renew"

    for _answers in each_order(site, requests):
        assert course_now() == {"vera": ("player", None)}


def test_one_of_two_students_gets_a_row_that_both_are_matched_to(site):
    def requests():
        site.in_turn(*(arrival(site, name, details=LIKE_NENAD) for name in ("ana", "vera")))
        return match("ana"), match("vera")

    for _answers in each_order(site, requests):
        [row] = site.read("teacher", "leagues/{slug}/roster/")
        assert {name: account for name, (_role, account) in course_now().items() if account} == {
            row["member"]: row["member"]
        }


@pytest.mark.parametrize("deletion", [delete_league("{slug}"), DISCONNECT, VERA])
def test_the_staffs_word_on_a_student_against_a_deletion(site, deletion):
    def matching():
        site.in_turn(arrival(site, "vera", details=LIKE_NENAD))
        return match("vera"), deletion

    auditor = "teacher POST /leagues/{slug}/platform/ act=auditor player={vera}"
    for answers in [*each_order(site, matching), *site.every_overlap(auditor, deletion)]:
        assert answers[1].status in (204, 302)


@pytest.fixture
def no_step_fails(caplog):
    """A periodic step logs its error, and raises none."""
    yield
    assert [each.exc_info for each in caplog.get_records("call") if each.levelname == "ERROR"] == []


@pytest.mark.usefixtures("no_step_fails")
class TestCourses:
    PRACTISE = f"vera POST {OPEN}/practice/"

    def test_a_milestones_grading_ends_during_an_override(self, site):
        site.reset()
        graded = Milestone.objects.filter(pk=site.names["graded"])
        graded.update(graded_at=None)
        override = f"teacher POST {GRADED}/override/ member=vera points=1 reason=Ill"
        assert accepted(site.interrupted(advance_milestones, override, at="courses_milestone")) == 2
        assert graded.get().graded_at

    def test_an_account_is_deleted_while_its_practice_goes_on(self, site):
        site.reset(self.PRACTISE)
        trial = MilestoneTrial.objects.get(deals=None)
        trial.batch.matches.all().delete()  # so that more are queued
        assert accepted(site.interrupted(lambda: advance(trial.batch), VERA, at="courses_trial")) == 2
        assert MilestoneTrial.objects.get(deals=None).practised_by is None

    def test_grading_does_not_bring_back_the_reason_that_an_accounts_deletion_erases(self, site):
        site.reset(
            f"teacher POST {GRADED}/override/ member=vera points=1 reason=Ill",
            f"teacher POST {GRADED}/regrade/ member=vera",
        )
        site.interrupted(VERA, advance_milestones, at="courses_result")
        assert not Result.objects.exclude(override_reason="").exists()

    def test_a_former_colleague_deletes_their_account_while_their_marks_are_changed(self, site):
        def sheet(by, *lines):
            return f"{by} POST {MARKS}/marks/ file=Member,Mark%0A{'%0A'.join(lines)}"

        site.reset(sheet("colleague", "ana,1", "vera,2"), remove_member("colleague"))
        changes = sheet("teacher", "vera,3", "ana,4")
        assert accepted(site.interrupted(changes, COLLEAGUE, at="courses_mark")) == 2
        assert set(Mark.objects.values_list("given_by__username", flat=True)) == {"teacher"}

    @pytest.mark.parametrize("by_platform", [False, True])
    def test_students_are_put_back_while_a_worker_locks_their_bots(self, site, by_platform):
        site.reset()
        drop_and_suspend(site, "vera", "ana")
        bots = [site.names["bot"], site.names["veras_bot"]]
        act = list_read(vera="player", ana="player") if by_platform else import_of("vera", "ana")
        assert accepted(site.interrupted(act, lambda: wait_for_uploads(bots), at="bots_bot")) == 2
        assert not Bot.objects.filter(pk__in=bots, retired=True).exists()

    def test_the_mail_server_fails_during_an_import(self, site, settings, monkeypatch):
        site.reset(import_of("a", "b"))
        settings.SENDS_EMAIL = True
        monkeypatch.setattr(outbox, "_send", lambda letter: OSError("It is down."))
        for student_id in "1ab":
            now, terms = timezone.now(), {"language": "en", "origin": ""}
            row = Student.objects.filter(student_id=student_id)
            row.update(email=f"{student_id}@example.test", mail_at=now, mail_terms=terms)
            row.exclude(student_id="1").update(dropped_at=now)
        assert accepted(site.interrupted(import_of("b", "a"), send_links, at="courses_student")) == 2
        assert set(Student.objects.values_list("mail_failure", flat=True)) == {"It is down."}

    def test_places_are_counted_while_a_student_comes_back_with_a_new_account(self, site):
        site.reset("ana POST /enrol/{personal}/", ANA)
        Award.objects.all().delete()
        GradebookColumn.objects.update(settled_at=None)
        rejoin = f"stranger POST {Student.objects.get().invitation_path}"
        site.interrupted(rejoin, settle_columns, at="leagues_logline")
        assert set(Award.objects.values_list("user__username", flat=True)) == {"stranger", "boris"}

    def test_a_milestone_is_deleted_while_its_matches_are_sent_to_a_worker(self, site):
        site.reset(self.PRACTISE, f"ana POST {OPEN}/practice/")
        kinds = [each for each in KINDS if each.task == "arena.play_practice_match"]
        sending = site.interrupted(
            lambda: send_jobs(Host.objects.get(), kinds), DELETE_OPEN, at="matches_match"
        )
        assert accepted(sending) == 2
        assert not Match.objects.filter(kind="practice").exists()

    def test_a_rehearsal_moves_on_while_a_result_is_stored(self, site):
        site.reset(NEW_CUP, REHEARSE)
        first, *_others, second = Version.objects.filter(bot__owner__is_sample=True).order_by("pk")
        first.save()  # which puts it after the other in its table
        played, moving = rated_match(first, second), f"teacher POST {CLUB}/rehearsal/advance/"
        assert accepted(site.interrupted(lambda: finish(played, 4), moving, at="bots_version")) == 2

    def test_a_course_is_disconnected_while_its_exchange_is_queued(self, site):
        site.reset()
        course = Course.objects.get()
        Exchange.objects.create(course=course, status="finished")
        assert accepted(site.interrupted(lambda: queue_exchange(course), DISCONNECT, at="lti_course")) == 2

    @pytest.mark.parametrize("at", ["lti_lineitem", "lti_sentscore", "lti_exchange"])
    def test_a_course_is_disconnected_during_its_exchange(self, site, monkeypatch, at):
        site.reset()
        assert accepted(site.interrupted(exchange_of_a_mark(site, monkeypatch), DISCONNECT, at=at)) == 2

    def test_an_exchange_runs_while_its_course_is_disconnected(self, site, monkeypatch):
        site.reset()
        exchange = exchange_of_a_mark(site, monkeypatch)
        assert accepted(site.interrupted(DISCONNECT, exchange, at="lti_exchange")) == 2

    def test_an_account_is_deleted_while_its_deleted_league_is_cleared(self, site):
        site.reset(DELETE_LEAGUE)
        while not (answers := site.interrupted(clear_deleted_leagues, VERA, at="leagues_logline")):
            assert League.objects.exclude(deleted_at=None).exists()
        assert accepted(answers) == 2

    def test_a_course_is_disconnected_while_a_teacher_unlinks_its_platform(self, site):
        site.reset()
        site.in_turn(arrival(site, "stranger", role="organiser"))
        identity = Identity.objects.get()
        identity.user.password = "usable"
        site.interrupted(DISCONNECT, lambda: unlink_account(identity), at="leagues_league")
        assert not Identity.objects.exists()

    @pytest.mark.parametrize("act", ["", "act=link"])
    def test_a_platform_is_removed_during_a_launch(self, site, act):
        site.reset()
        User.objects.filter(username="teacher").update(is_staff=True)
        removal = f"teacher POST {reverse('lti-platform', args=[Platform.objects.get().pk])} act=remove"
        launch = f"{arrival(site, 'stranger', 'POST' if act else 'GET', is_linked=not act)} {act}"
        assert site.interrupted(removal, launch, at="lti_identity")[0].status == 302
        assert not Platform.objects.exists()
