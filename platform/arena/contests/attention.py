"""Tells a league's organisers of the applications that wait for an answer."""

from collections.abc import Iterator

from django.db.models import Count
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.contests.models import Application, Page
from arena.leagues.attention import Concern
from arena.leagues.models import League


def concerns(league: League, user: User) -> Iterator[Concern]:
    if not league.is_organised_by(user):
        return
    pages = Page.objects.filter(league=league, applications__state=Application.State.WAITING)
    for page in pages.annotate(waiting_count=Count("applications")).order_by("pk"):
        text = _("Applications to %(name)s that wait for an answer: %(count)s.")
        yield Concern(
            text % {"name": page.name, "count": page.waiting_count}, page.path("applications"), _("Open it")
        )
