"""Compares the gradebook with what was sent, to find what the platform is owed."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils.translation import gettext as _

from arena.grades.gradebook.deliveries import Deliveries, Delivery
from arena.grades.gradebook.table import Cell, Gradebook, Heading, gradebook
from arena.leagues.models import League, Role
from arena.lti.courses import course_of
from arena.lti.models import Course, CourseMember, LineItem, SentScore
from arena.lti.unlinked_players import UnlinkedPlayer, unlinked_players
from arena.roster.selectors import CourseStudent, students
from arena.translation.phrases import say

_BETWEEN_SCORES = timedelta(seconds=1)
"""Moodle compares timestamps in whole seconds, and refuses a cell's second score within one."""
_FIRST_RETRY, _MAX_RETRY = timedelta(seconds=5), timedelta(hours=1)


class Score(NamedTuple):
    points: float | None = None
    maximum: float | None = None
    comment: str = ""


NO_SCORE = Score()
Doubts = set[tuple[str, str | None]]
"""Where an absent student's zero may be wrong: a heading's key, and a subject or None for anyone."""


class People(NamedTuple):
    everyone: list[CourseStudent]
    unlinked: list[UnlinkedPlayer]

    @property
    def possible_students(self) -> list[UnlinkedPlayer]:
        return [each for each in self.unlinked if not each.is_auditor]


class OwedScore(NamedTuple):
    key: str
    """That of its heading."""
    member: CourseMember
    score: Score
    sent: SentScore | None

    @property
    def is_repeat(self) -> bool:
        return self.sent is not None and _score_in(self.sent) == self.score

    @property
    def not_before(self) -> datetime | None:
        if self.sent is None:
            return None
        if self.is_repeat and self.sent.refusals:
            return self.sent.tried_at + retry_pause(self.sent.refusals, _MAX_RETRY)
        return self.sent.tried_at + _BETWEEN_SCORES


def retry_pause(failures: int, maximum: timedelta) -> timedelta:
    return min(_FIRST_RETRY * (1 << min(failures - 1, 20)), maximum)


def _score_in(sent: SentScore) -> Score:
    return Score(sent.points, sent.maximum, sent.comment)


def people_of(course: Course) -> People:
    everyone = students(course.league)
    return People(everyone, unlinked_players(course, everyone))


def _doubts(players: Sequence[UnlinkedPlayer], book: Gradebook) -> Doubts:
    """Finds where those of these players who are in the book have, or may earn, points."""
    subjects = {each.person.key: each.subject for each in players}
    return {
        (heading.key, subjects[row.person.key])
        for row in book.rows
        if row.person.key in subjects
        for heading, cell in zip(book.headings, row.cells, strict=True)
        if cell.points != 0 and cell.mark is None
    }


def _score_for(
    person: CourseStudent, member: CourseMember | None, heading: Heading, cell: Cell, doubts: Doubts
) -> Score:
    """Gives what the platform should hold: no grade that is pending, hidden, in doubt or worth nothing."""
    if cell.points is None or not heading.most_points or (heading.column and heading.column.is_hidden):
        return NO_SCORE
    if member and not person.user_id and {(heading.key, None), (heading.key, member.subject)} & doubts:
        return NO_SCORE
    return Score(cell.points, heading.most_points, cell.mark.comment if cell.mark else "")


def _is_owed(score: Score, sent: SentScore | None) -> bool:
    return score != NO_SCORE if sent is None else not (sent.has_arrived and _score_in(sent) == score)


def _sent_scores(course: Course, members: list[CourseMember]) -> dict[tuple[str, int], SentScore]:
    sent = SentScore.objects.filter(line_item__course=course, member__in=members).select_related("line_item")
    return {(each.line_item.key, each.member_id): each for each in sent}


def owed_scores(course: Course, people: People) -> tuple[dict[str, Heading], list[OwedScore]]:
    """Gives the headings by key, and what differs from what has arrived. What was never tried comes first.

    A score whose grade is open again, hidden or deleted is taken back, and so are those of an undone match.
    """
    members = list(course.course_members.filter(role=Role.PLAYER))
    by_row: dict[int | None, CourseMember] = {each.student_id: each for each in members if each.student_id}
    linked, players = [each for each in people.everyone if each.row_id in by_row], people.possible_students
    book = gradebook(course.league, linked + [each.person for each in players])
    doubts = _doubts(players, book)
    rows = [(by_row[row.person.row_id], row) for row in book.rows if row.person.row_id in by_row]
    wanted = {
        (heading.key, member.pk): _score_for(row.person, member, heading, cell, doubts)
        for member, row in rows
        for heading, cell in zip(book.headings, row.cells, strict=True)
    }
    unmatched = course.course_members.filter(role=Role.PLAYER, student=None, row_match__isnull=False)
    compared = {member.pk: member for member, _row in rows} | {member.pk: member for member in unmatched}
    sent, owed = _sent_scores(course, list(compared.values())), []
    for place in dict.fromkeys([*wanted, *sent]):
        score = wanted.get(place, NO_SCORE)
        if _is_owed(score, sent.get(place)):
            owed.append(OwedScore(place[0], compared[place[1]], score, sent.get(place)))
    # A score that keeps the platform failing goes last, so that it holds up no other.
    owed.sort(key=lambda each: each.sent.tried_at.timestamp() if each.sent else 0)
    return {each.key: each for each in book.headings}, owed


def deliveries_in(league: League, book: Gradebook) -> Deliveries:
    course = course_of(league)
    return dict(_deliveries(course, book)) if course else {}


def _deliveries(course: Course, book: Gradebook) -> Iterator[tuple[tuple[str, str], Delivery]]:
    members = course.course_members.filter(
        student__in=[row.person.row_id for row in book.rows if row.person.row_id]
    )
    by_row = {each.student_id: each for each in members}
    sent, items = _sent_scores(course, list(members)), {each.key: each for each in course.line_items.all()}
    has_absent = any(not row.person.user_id and row.person.row_id in by_row for row in book.rows)
    doubts = _doubts_beside(course, book) if has_absent else set()
    for person, cells in book.rows:
        member = by_row.get(person.row_id) if person.row_id else None
        for heading, cell in zip(book.headings, cells, strict=True):
            stored = sent.get((heading.key, member.pk)) if member else None
            score, place = _score_for(person, member, heading, cell, doubts), (person.key, heading.key)
            if _is_owed(score, stored):
                yield place, _why_owed(course, member, score, stored, items.get(heading.key))
            elif score != NO_SCORE:
                yield place, Delivery("arrived", _("arrived"))
            elif cell.points is not None:
                yield place, Delivery("withheld", _why_withheld(heading))


def _doubts_beside(course: Course, book: Gradebook) -> Doubts:
    """Finds the doubts for a page of the gradebook. It builds only the rows that the page lacks."""
    players, shown = people_of(course).possible_students, {row.person.key for row in book.rows}
    others = [each.person for each in players if each.person.key not in shown]
    doubts = _doubts(players, book)
    return doubts | _doubts(players, gradebook(course.league, others)) if others else doubts


def _why_withheld(heading: Heading) -> str:
    if not heading.most_points:
        return _("not sent: worth no points")
    if heading.column and heading.column.is_hidden:
        return _("not sent: not published")
    return _("not sent: they may be a player who is not linked to the course yet")


def _why_owed(
    course: Course, member: CourseMember | None, score: Score, sent: SentScore | None, item: LineItem | None
) -> Delivery:
    if member is None:
        return Delivery("withheld", _("not sent: not linked to anyone in the course"))
    if member.role != Role.PLAYER:
        return Delivery("withheld", _("not sent: no longer a student of the course"))
    refused = sent.failure if sent and _score_in(sent) == score else None
    if why := course.grades_failure or refused or (item.failure if item and not item.url else None):
        text = _("not taken back yet: %(why)s") if score == NO_SCORE else _("not arrived yet: %(why)s")
        return Delivery("failed", text % {"why": say(why)})
    return Delivery("waiting", _("being taken back") if score == NO_SCORE else _("on its way"))
