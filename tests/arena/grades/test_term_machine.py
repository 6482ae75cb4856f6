"""A term's acts in random order, checked after each against `term_model`. A new act is one more rule here."""

import csv
import io
from datetime import datetime, timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from arena.bots.models import Bot
from arena.leagues.models import Notice
from arena.lti.entering import enter_course
from arena.lti.models import Course
from arena.lti.people import Person as Launcher
from arena.lti.protocol.launches import Launch
from tests.arena.conftest import Person
from tests.arena.grades.term_model import LATE_DAYS, PENALTY, POINTS, Term, Upload
from tests.arena.grades.terms import (
    add_marks_column,
    give_mark,
    grade,
    marks_in,
    route,
    send_class_list,
    send_marks,
    set_milestone,
)
from tests.arena.helpers.launches import connect, exchange, link
from tests.arena.helpers.results import made_up_version
from tests.arena.helpers.steps import settle_columns
from tests.arena.tournaments.cups import Cup
from tests.learning_platform import Participant

LISTED = {"ana": ("1", "Ana Ilić"), "boris": ("2", "Boris Jović"), "vera": ("3", "Vera Zec")}
BY_PLACE = [10, 7.5]
TYPED = {"": None, "0": 0, "7,5": 7.5, "9.25": 9.25}
names, picks = st.sampled_from(list(LISTED)), st.integers(0, 5)


def address(name):
    return f"{name}@faculty.example"


def participant(name):
    return Participant(LISTED[name][1], email=address(name), student_id=LISTED[name][0])


def pick(choices, number):
    return list(choices)[number % len(choices)] if choices else None


class TermMachine(RuleBasedStateMachine):
    def __init__(self, teacher, league, people, wait, platform, worker):
        super().__init__()
        self.transaction = transaction.atomic()
        self.transaction.__enter__()
        self.teacher, self.league, self.people, self.wait = teacher, league, people, wait
        self.api = f"leagues/{league.slug}/"
        for person in people.values():
            person.browser.force_login(person.user)
        self.term = Term(timezone.now() + timedelta(hours=12.5))
        terms = {"points": float(POINTS), "late_penalty": float(PENALTY), "late_days": LATE_DAYS, "games": 2}
        self.milestone = set_milestone(teacher, league, due_at=self.term.due_at.isoformat(), **terms)
        self.strong, self.deleted, self.dropped, self.is_released = set(), set(), set(), False
        self.cup, self.cup_points, self.column = None, {}, None
        self.settled, self.adjusted, self.last_notice = {}, set(), 0
        self.report, self.marks, self.is_published = add_marks_column(teacher, league), {}, False
        self.assistants_page = marks_in(teacher, self.report)
        self.changed_since_that_page = set()
        self.platform, self.worker, self.in_the_course = platform, worker, set(LISTED)
        platform.clear_gradebook()
        platform.people |= {name: participant(name) for name in LISTED}

    def teardown(self):
        transaction.set_rollback(True)
        self.transaction.__exit__(None, None, None)

    def send(self, person, method, path, **body):
        answer = person.send(method, path, **body)
        assert answer.status_code < 300, answer.text

    def as_staff(self, students, method, path, **body):
        """Sends an act of the staff's. If it is logged, it may change these students' settled grades."""
        logged = self.league.log_lines.filter(page="").count()
        self.send(self.teacher, method, path, **body)
        if self.league.log_lines.filter(page="").count() > logged:
            self.adjusted |= set(students)

    def own_bot(self, name, number):
        return None if name in self.deleted else pick(self.term.bots_of(name, timezone.now()), number)

    @initialize(name=names, is_strong=st.booleans())
    def first_upload(self, name, is_strong):
        self.upload(name, 0, is_strong, is_new=True)

    @rule(name=names, number=picks, is_strong=st.booleans(), is_new=st.booleans())
    def upload(self, name, number, is_strong, is_new):
        if name in self.deleted:
            return
        bot = None if is_new else Bot.objects.filter(pk=self.own_bot(name, number)).first()
        owner, bot_name = (
            (bot.owner, bot.name) if bot else (self.people[name].user, f"b{len(self.term.stays)}")
        )
        version = made_up_version(self.league, owner, bot_name)
        if bot is None:
            self.term.stays.append([name, version.bot_id, version.created_at, None])
        if is_strong:
            self.strong.add(version.pk)
        self.term.uploads.append(Upload(version.bot_id, version.number, version.created_at, is_strong))

    @rule(name=names, number=picks)
    def join_a_team(self, name, number):
        now = timezone.now()
        live = {stay[1] for stay in self.term.stays if set(self.term.team(stay[1], now)) - self.deleted}
        bot = pick(sorted(each for each in live if name not in self.term.team(each, now)), number)
        if bot and name not in self.deleted:
            self.send(
                self.people[name], "post", "bots/join/", invitation=Bot.objects.get(pk=bot).team_invitation
            )
            self.term.stays.append([name, bot, timezone.now(), None])

    @rule(name=names, number=picks)
    def leave_a_team(self, name, number):
        bot = self.own_bot(name, number)
        if bot and len(self.term.team(bot, timezone.now())) > 1:
            self.send(self.people[name], "delete", f"bots/{bot}/teammates/{name}/")
            self.end_stay(name, bot)

    def end_stay(self, name, bot):
        next(stay for stay in self.term.stays if stay[:2] == [name, bot] and not stay[3])[3] = timezone.now()

    @rule(name=names, number=picks)
    def retire_or_bring_back(self, name, number):
        bot = pick([stay[1] for stay in self.term.stays if stay[0] == name and not stay[3]], number)
        if bot and name not in self.deleted:
            rest = next((each for each in self.term.rests if each[0] == bot and not each[2]), None)
            self.send(self.people[name], "patch", f"bots/{bot}/", retired=not rest)
            if rest:
                rest[2] = timezone.now()
            else:
                self.term.rests.append([bot, timezone.now(), None])

    @rule(name=names, number=picks, takes_back=st.booleans())
    def pin(self, name, number, takes_back):
        now = timezone.now()
        bots = self.term.bots_of(name, now)
        upload = pick([each for each in self.term.uploads if each.bot in bots], number)
        if not upload or name in self.deleted:
            return
        chosen = {"version": None} if takes_back else {"bot": upload.bot, "version": upload.number}
        answer = self.people[name].send("post", route(self.milestone, "pin/"), **chosen)
        until = next((each for each in self.term.cutoffs(name) if each > now), None)
        assert answer.status_code == (200 if until else 400)
        if until and takes_back:
            pins = self.term.pins_of(name, now)
            taken = [pin for pin in pins if pin[4] == name] or pins[-1:]
            self.term.pins += [(pin[0], None, timezone.now(), until, name) for pin in taken]
        elif until:
            self.term.pins.append((upload.bot, upload, timezone.now(), until, name))

    @rule(name=names, hours=st.sampled_from([None, 5, 20, 50]), team=st.booleans())
    def extend(self, name, hours, team):
        if name in self.deleted:
            return
        now, term = timezone.now(), self.term
        until = hours and term.due_at + timedelta(hours=hours)
        mates = {each for bot in term.bots_of(name, now) for each in term.team(bot, now)} if team else set()
        body = {"member": name, "until": until and until.isoformat(), "team": team}
        self.as_staff({name} | mates, "post", route(self.milestone, "extend/"), **body)
        if not (team and until):
            term.own_extensions[name] = until
        replaced = term.extensions.get(name)
        for each in {name} | mates:
            if until and until > term.deadline(each):
                term.keep_late_tries(each, now)
            kept = [
                term.own_extensions.get(each),
                term.extensions.get(each) != replaced and term.extensions.get(each),
            ]
            term.extensions[each] = max(filter(None, [until, *kept]), default=None)

    @rule(hours=st.sampled_from([1, 30]))
    def move_the_deadline(self, hours):
        now, term = timezone.now(), self.term
        for name in LISTED:
            if any(each.at > term.due_at and name in term.team(each.bot, now) for each in term.uploads):
                term.keep_late_tries(name, now)
        term.due_at += timedelta(hours=hours)
        self.as_staff(LISTED, "patch", route(self.milestone), due_at=self.term.due_at.isoformat())

    @rule(name=names, points=st.sampled_from([None, 1.125]))
    def override(self, name, points):
        if name not in self.deleted:
            self.as_staff(
                [name], "post", route(self.milestone, "override/"), member=name, points=points, reason="Oral"
            )
            self.term.overrides[name] = points
            self.term.overrides = {who: each for who, each in self.term.overrides.items() if each}

    @rule(name=names)
    def grade_again(self, name):
        if name not in self.deleted:
            self.as_staff([name], "post", route(self.milestone, "regrade/"), member=name)

    @rule()
    def release(self):
        answer = self.teacher.send("post", route(self.milestone, "release/"))
        is_over = all(self.term.cutoffs(name)[-1] <= timezone.now() for name in LISTED)
        assert (answer.status_code == 200) == is_over, answer.text
        self.is_released |= is_over

    @rule(
        order=st.permutations(list(LISTED)),
        count=st.integers(2, 3),
        shape=st.sampled_from(["full", "blank", "numbered"]),
    )
    def import_the_list(self, order, count, shape):
        lines = ["ID,Name,E-mail"]
        for number, name in enumerate(order[:count], 1):
            student_id = {"full": LISTED[name][0], "blank": "", "numbered": str(number)}[shape]
            lines.append(f"{student_id},{LISTED[name][1]},{address(name)}")
        answer = send_class_list(self.teacher, self.league, "\n".join(lines), remove_absent=True)
        is_mixed_up = shape == "numbered" and order[:count] != list(LISTED)[:count]
        assert answer.status_code == (400 if is_mixed_up else 200), answer.text
        if not is_mixed_up:
            self.dropped = set(order[count:])

    @rule(name=names, hours=st.sampled_from([0, 30]))
    def serve_as_an_assistant(self, name, hours):
        if name not in self.deleted:
            member = f"{self.api}members/{self.league.memberships.get(user__username=name).pk}/"
            self.send(self.teacher, "patch", member, role="assistant")
            self.wait(hours=hours)
            grade(lambda version: version.pk in self.strong)
            self.send(self.teacher, "patch", member, role="player")

    @precondition(lambda self: not self.deleted)
    @rule(name=names)
    def delete_an_account(self, name):
        now = timezone.now()
        assert self.people[name].browser.post("/accounts/delete/", {"proof": name}).status_code == 302
        for bot in [stay[1] for stay in self.term.stays if stay[0] == name and not stay[3]]:
            if len(self.term.team(bot, now)) > 1:
                self.end_stay(name, bot)
            else:
                self.term.rests.append([bot, now, None])
        self.deleted.add(name)

    @precondition(lambda self: not self.cup)
    @rule()
    def hold_a_cup(self):
        """The older bot wins each match. Nobody may enter two."""
        now, field, entered = timezone.now(), [], set()
        for bot in sorted({stay[1] for stay in self.term.stays}):
            team = set(self.term.team(bot, now))
            if not (self.term.is_retired(bot, now) or team & entered):
                field.append(bot)
                entered |= team
        if len(field) > 1:
            self.cup = Cup(
                self.teacher,
                Bot.objects.filter(pk__in=field),
                league=self.league.slug,
                starts_at=now.isoformat(),
            )
            self.cup.play_on()
            for bot, points in zip(field, BY_PLACE, strict=False):
                self.cup_points |= dict.fromkeys(self.term.team(bot, now), points)

    @precondition(lambda self: self.cup and not self.dropped & self.deleted)
    @rule()
    def count_the_cup(self):
        columns = f"{self.api}gradebook-columns/"
        if self.column:
            self.send(self.teacher, "post", f"{columns}{self.column}/recount/")
        else:
            made = self.teacher.send("post", columns, name="Cup", tournament=self.cup.id, by_place=BY_PLACE)
            self.column = made.json()["id"]

    def is_in_the_gradebook(self, name):
        return name not in self.dropped & self.deleted

    def note_mark(self, name, points):
        if self.marks.get(name) != points:
            self.marks[name] = points
            self.changed_since_that_page.add(name)

    @rule(name=names, typed=st.sampled_from(list(TYPED)), on_an_old_page=st.booleans())
    def type_a_mark(self, name, typed, on_an_old_page):
        if not self.is_in_the_gradebook(name):
            return
        seen = self.assistants_page if on_an_old_page else None
        answer = give_mark(self.teacher, self.report, LISTED[name][1], typed, seen=seen)
        is_unseen = on_an_old_page and name in self.changed_since_that_page
        is_refused = is_unseen and self.marks.get(name) != TYPED[typed]
        assert answer.status_code == (409 if is_refused else 200), answer.text
        if not is_refused:
            self.note_mark(name, TYPED[typed])

    @rule(cells=st.dictionaries(names, st.sampled_from(list(TYPED)), min_size=1), erase_blank=st.booleans())
    def import_marks(self, cells, erase_blank):
        sheet = "\n".join(["ID;Mark", *(f"{LISTED[name][0]};{typed}" for name, typed in cells.items())])
        answer = send_marks(self.teacher, self.report, sheet, erase_blank=erase_blank)
        given = {name: TYPED[typed] for name, typed in cells.items() if typed or erase_blank}
        assert answer.status_code == (200 if all(map(self.is_in_the_gradebook, given)) else 400), answer.text
        for name in given if answer.status_code == 200 else ():
            self.note_mark(name, given[name])

    @rule()
    def publish_or_hide_the_marks(self):
        self.is_published = not self.is_published
        self.send(
            self.teacher,
            "patch",
            f"{self.api}gradebook-columns/{self.report.pk}/",
            published=self.is_published,
        )

    @rule(listed=st.sets(names))
    def the_platform_changes_its_list(self, listed):
        """Whoever has left the course is dropped, and whoever is in it is on the list."""
        if self.platform.is_down:
            return
        self.platform.people = {"lecturer": self.platform.people["lecturer"]}
        self.platform.people |= {name: participant(name) for name in sorted(listed)}
        self.send(self.teacher, "post", f"{self.api}platform/")
        exchange(self.worker)
        self.dropped = (self.dropped | self.in_the_course) - listed
        self.in_the_course = listed

    @rule(name=names)
    def open_the_activity(self, name):
        """It puts them back on the list. The launch is made up, since a nonce would expire on our clock."""
        if name in self.deleted or name not in self.in_the_course:
            return
        course, person = Course.objects.get(), Launcher(name, "player", {})
        where = course.platform_id, course.deployment_id, course.context_id, course.title
        enter_course(course, Launch(*where, person, {}, "", None, "", timezone.now()), self.people[name].user)
        self.dropped.discard(name)

    @rule()
    def send_every_grade_again(self):
        if not self.platform.is_down:
            for cell in list(self.platform.scores):  # as if erased there by hand
                if cell[1] in self.in_the_course and self.is_in_the_gradebook(cell[1]):
                    del self.platform.scores[cell]
        self.send(self.teacher, "post", f"{self.api}platform/", send_all_again=True)

    @rule()
    def the_platform_fails_or_recovers(self):
        self.platform.is_down = not self.platform.is_down
        self.wait(minutes=15)

    @rule(hours=st.sampled_from([8, 14, 26]))
    def let_time_pass(self, hours):
        self.wait(hours=hours)

    @invariant()
    def everything_holds(self):
        grade(lambda version: version.pk in self.strong)
        settle_columns()
        self.wait(seconds=2, down=True)
        Course.objects.update(list_due_at=timezone.now() + timedelta(days=365))  # only its own rule reads it
        exchange(self.worker)
        now = timezone.now()
        points = {name: self.term.points(name, now) for name in LISTED}
        rows = self.teacher.send("get", f"{self.api}gradebook/").json()["results"]
        self.grades_follow_the_rules(rows, points)
        self.settled_grades_change_only_by_logged_acts(points)
        self.exports_agree(rows)
        self.the_platforms_gradebook_agrees(rows, points)
        self.nothing_hidden_shows()
        self.notices_are_true(now)

    def grades_follow_the_rules(self, rows, points):
        expected = [
            (
                *LISTED[name],
                address(name),
                None if name in self.deleted else name,
                [
                    points[name],
                    self.marks.get(name),
                    *([self.cup_points.get(name, 0)] if self.column else []),
                ],
            )
            for name in LISTED
            if name not in self.dropped & self.deleted
        ]
        who = ("student_id", "name", "email", "member")
        shown = [(*(row[key] for key in who), [cell["points"] for cell in row["grades"]]) for row in rows]
        assert shown == expected

    def settled_grades_change_only_by_logged_acts(self, points):
        for name, now in points.items():
            assert name in self.adjusted or self.settled.get(name, now) == now
            self.settled.pop(name, None)
            if now is not None:
                self.settled[name] = now
        self.adjusted.clear()

    def exports_agree(self, rows):
        on_page = {row["student_id"]: row["grades"][0]["points"] for row in rows}
        listed = {LISTED[name][0]: on_page[LISTED[name][0]] for name in LISTED.keys() - self.dropped}
        for shape, key, expected in (
            ("csv", "student id", on_page),
            ("moodle", "ID number", listed),
            ("canvas", "SIS User ID", listed),
        ):
            text = self.teacher.api.get(f"/api/v1/{self.api}gradebook/{shape}/").content.decode("utf-8-sig")
            cells = {
                row[key]: row[self.milestone.name] for row in csv.DictReader(io.StringIO(text)) if row[key]
            }
            assert {who: float(cell) if cell else None for who, cell in cells.items()} == expected, shape

    def the_platforms_gradebook_agrees(self, rows, points):
        """While it answers, it holds each student's settled and published grades, and nothing else."""
        held, cells = self.platform.gradebook(), {row["student_id"]: row["grades"] for row in rows}
        for name in filter(self.is_in_the_gradebook, self.in_the_course):
            due = {
                self.milestone.name: points[name],
                "Report": self.marks.get(name) if self.is_published else None,
            }
            due |= {"Cup": self.cup_points.get(name, 0)} if self.column else {}
            for (column, expected), cell in zip(due.items(), cells[LISTED[name][0]], strict=True):
                status, there = (cell["delivery"] or {}).get("status"), held.get(column, {}).get(name)
                assert there == expected or (self.platform.is_down and status == "failed")
                assert status != "arrived" or there == expected
                assert self.platform.is_down or (status == "arrived") == (expected is not None)

    def nothing_hidden_shows(self):
        name = pick(sorted(LISTED.keys() - self.deleted), len(self.term.uploads))
        page = self.people[name].api.get(f"/api/v1/{route(self.milestone, 'results/')}").text
        page += self.people[name].api.get(f"/api/v1/{route(self.milestone)}").text
        assert [other for other in LISTED if LISTED[other][1] in page] == [name]
        course_page = self.people[name].browser.get(f"/{self.api}course/").text
        assert ("Report" in course_page.partition("<table>")[2]) == self.is_published
        assert self.is_released or self.milestone.current_deals.seed not in page

    def notices_are_true(self, now):
        about_it = Notice.objects.filter(pk__gt=self.last_notice, title=self.milestone.name).order_by("pk")
        for notice in about_it.filter(user__username__in=LISTED):
            name, values, self.last_notice = notice.user.username, notice.text["parameters"], notice.pk
            if "time" in values:
                assert datetime.fromisoformat(values["time"]["moment"]) == self.term.deadline(name)
            if notice.text["code"] == "deadline_reminder":
                assert not self.term.tries_at(name, self.term.deadline(name))
            if "after" in values or notice.text["code"] == "milestone_passed":
                assert float(values.get("after") or values["points"]) == self.term.earned(name, now)
            if notice.text["code"] == "milestone_not_passed":
                assert self.term.earned(name, now) == 0


@pytest.mark.parametrize(("terms", "acts"), [(3, 15), pytest.param(16, 30, marks=pytest.mark.slow)])
def test_a_term_follows_the_rules_whatever_the_order_of_its_acts(
    teacher,
    ana,
    boris,
    course,
    wait,
    platform,
    worker,
    terms,
    acts,
):
    people = {"ana": ana, "boris": boris, "vera": Person("vera")}
    lines = [f"{student_id},{full},{address(name)}" for name, (student_id, full) in LISTED.items()]
    send_class_list(teacher, course, "\n".join(["ID,Name,E-mail", *lines]))
    for name, person in people.items():
        person.browser.post(course.roster.get(email=address(name)).invitation_path)
    connect(platform, teacher, course)
    for name, person in people.items():
        platform.people[name] = participant(name)
        link(platform, person, name)
    run_state_machine_as_test(
        lambda: TermMachine(teacher, course, people, wait, platform, worker),
        settings=settings(max_examples=terms, stateful_step_count=acts, phases=[Phase.generate]),
    )
