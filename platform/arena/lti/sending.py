"""Sends a course the scores that it is owed."""

import time
from datetime import datetime

from django.utils import timezone

from arena.grades.gradebook.table import Heading
from arena.lti.courses import holding_course
from arena.lti.models import Course, LineItem, SentScore
from arena.lti.protocol.http import PlatformError
from arena.lti.protocol.services import CourseServices
from arena.lti.scores import OwedScore, owed_scores, people_of

_MAX_SECONDS = 30
"""After this long the job ends and is queued again, so that other courses get their turn."""


def send_scores(course: Course, services: CourseServices) -> datetime | None:
    """Sends what is owed, and returns when to go on if any is left.

    Raises PlatformError for an outage, and Disconnected.
    """
    (headings, owed), began = owed_scores(course, people_of(course)), time.monotonic()
    known = {each.key: each for each in course.line_items.all()}
    outdated = [key for key, item in known.items() if item.url and _is_outdated(item, headings.get(key))]
    if not (owed or outdated):
        return None
    services.require_gradebook()
    keys = dict.fromkeys([*outdated, *(each.key for each in owed if _is_due(each))])
    items = {
        key: _prepare_column(services, known.get(key) or LineItem(course=course, key=key), headings.get(key))
        for key in keys
    }
    later = []
    for each in owed:
        if not _is_due(each) or each.key not in items:
            later.append(each.not_before)
        elif items[each.key].url:
            later.append(_send(services, items[each.key], each))
            # A change since the gradebook was read, such as hiding a column, has made the course due again.
            is_current = Course.objects.filter(pk=course.pk, due_at__gt=timezone.now()).exists()
            if not is_current or time.monotonic() - began > _MAX_SECONDS:
                return timezone.now()
    return min(filter(None, later), default=None)


def _is_due(owed: OwedScore) -> bool:
    return owed.not_before is None or owed.not_before <= timezone.now()


def _is_outdated(item: LineItem, heading: Heading | None) -> bool:
    if heading is None or not heading.most_points:
        return False
    return (item.label, item.maximum) != (heading.name, heading.most_points)


def _prepare_column(services: CourseServices, item: LineItem, heading: Heading | None) -> LineItem:
    """Finds, makes or updates a column of the platform's. Its `url` stays empty if it can't be had."""
    is_wanted = heading is not None and bool(heading.most_points)
    if heading and not item.pk:
        item.label, item.maximum = heading.name, heading.most_points
    try:
        # Look first, since the answer to an earlier try may have been lost.
        item.url = item.url or services.find_column(item)
        if heading and is_wanted and not item.url:
            item.label, item.maximum = heading.name, heading.most_points
            item.url = services.make_column(item)
        elif heading and _is_outdated(item, heading):
            services.change_column(item, heading.name, heading.most_points)
            item.label, item.maximum = heading.name, heading.most_points
        elif not item.url:
            with holding_course(item.course):
                item.sent_scores.all().delete()  # gone on both sides, so there is nothing to take back
        item.failure = None
    except PlatformError as error:
        if not error.is_refusal:
            raise
        item.failure = error.why
        if error.status == 404:
            _forget_column(item)
    with holding_course(item.course):
        if not item.pk:  # the choice of an activity may have added it meanwhile
            item.pk = item.course.line_items.filter(key=item.key).values_list("pk", flat=True).first()
        item.save()
    return item


def _forget_column(item: LineItem) -> None:
    """Notes that the platform has lost a column, and so every score in it."""
    item.url = ""
    if item.pk:
        with holding_course(item.course):
            item.save(update_fields=["url"])
            item.sent_scores.update(has_arrived=False)


def _send(services: CourseServices, item: LineItem, owed: OwedScore) -> datetime | None:
    """Sends one score. Returns when to try again if it was refused."""
    sent = owed.sent or SentScore()
    if not owed.is_repeat:
        sent.refusals, sent.failure = 0, None
    sent.line_item, sent.member = item, owed.member
    sent.points, sent.maximum, sent.comment = owed.score
    # The time of sending, not of grading: Canvas and Moodle refuse a score older than the one they hold.
    sent.tried_at, sent.has_arrived = timezone.now(), False
    with holding_course(item.course):
        sent.save()
    try:
        services.send_score(sent)
        sent.has_arrived, sent.refusals, sent.failure = True, 0, None
    except PlatformError as error:
        if not error.is_refusal:
            raise
        sent.refusals, sent.failure = sent.refusals + 1, error.why
        if error.status == 404 and services.find_column(item) != item.url:
            _forget_column(item)
    SentScore.objects.filter(pk=sent.pk).update(
        has_arrived=sent.has_arrived, refusals=sent.refusals, failure=sent.failure
    )
    return None if sent.has_arrived else owed._replace(sent=sent).not_before
