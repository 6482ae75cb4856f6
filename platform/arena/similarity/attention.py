"""Points the staff to a new report that has found similar code."""

from collections.abc import Iterator
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues.attention import Concern
from arena.leagues.models import League
from arena.similarity.report import latest_report

_COUNTS_AS_NEW = timedelta(days=14)


def concerns(league: League, user: User) -> Iterator[Concern]:
    report = latest_report(league)
    if report and report.groups and report.ended_at and report.ended_at > timezone.now() - _COUNTS_AS_NEW:
        text = _("Groups of bots with similar code in the last report: %(count)s.")
        path = reverse("likeness", args=[league.slug])
        yield Concern(text % {"count": len(report.groups)}, path, _("Read the report"))
