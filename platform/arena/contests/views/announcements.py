from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from arena.accounts.authentication import signed_in, viewer
from arena.contests import announcing
from arena.contests.feeds import atom_feed
from arena.contests.forms import AnnouncementForm
from arena.contests.kinds import Contest, Key
from arena.contests.models import Announcement, Page
from arena.contests.selectors import announcements_of, visible_page
from arena.contests.views.page import contest_page
from arena.leagues import calendar
from arena.leagues.access import require_organiser
from arena.leagues.notices import mark_as_read
from arena.web.confirming import confirmation
from arena.web.pages import page_of, refusal_as_message
from arena.web.refusal import Refusal


def _visible_page(request: HttpRequest, kind: type[Contest], key: Key) -> Page:
    """Finds a page that the user may see. A POST also requires an organiser."""
    page = visible_page(viewer(request), kind, key)
    if request.method == "POST":
        require_organiser(viewer(request), page.league)
    return page


def announcements(request: HttpRequest, kind: type[Contest], key: Key) -> HttpResponse:
    page, form = _visible_page(request, kind, key), AnnouncementForm(request.POST or None)
    if form.is_valid():
        try:
            announcing.announce(signed_in(request), page, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(refusal.field, str(refusal))
        else:
            messages.success(request, _("The announcement is published."))
            return redirect(request.path)
    listed = page_of(request, announcements_of(page), 20)
    status = 400 if form.errors else 200
    return contest_page(request, "contests/announcements.html", page, status, form=form, page=listed)


def announcement(request: HttpRequest, kind: type[Contest], key: Key, number: int) -> HttpResponse:
    page = _visible_page(request, kind, key)
    found = get_object_or_404(announcements_of(page), pk=number)
    if "delete" in request.POST:
        return _delete(request, found)
    form = AnnouncementForm(request.POST or None, initial={"title": found.title, "text": found.text})
    if form.is_valid():
        try:
            announcing.correct(found, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(refusal.field, str(refusal))
        else:
            return redirect(found)
    if user := viewer(request):
        mark_as_read(user, request.path)
    status = 400 if form.errors else 200
    return contest_page(request, "contests/announcement.html", page, status, form=form, announcement=found)


def _delete(request: HttpRequest, found: Announcement) -> HttpResponse:
    question = _("Delete the announcement %(title)s?") % {"title": found.title}
    effects = [_("It leaves the site and the feed. E-mail that has been sent can't be called back.")]
    back, listed = found.get_absolute_url(), found.page.path("announcements")
    if asked := confirmation(request, question, effects=effects, button=_("Delete it"), back=back):
        return asked
    with refusal_as_message(request):
        announcing.retract(signed_in(request), found)
    return redirect(listed)


def feed(request: HttpRequest, kind: type[Contest], key: Key) -> HttpResponse:
    """Serves the Atom feed.

    Feed readers can't sign in, so a private league's feed takes the calendar's key.
    """
    holder = calendar.key_holder(request.GET.get("key", ""), kind.league_slug(key))
    page = visible_page(holder or viewer(request), kind, key)
    return HttpResponse(atom_feed(page, request.build_absolute_uri), "application/atom+xml; charset=utf-8")
