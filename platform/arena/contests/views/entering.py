"""Accepting terms and applying, and the organisers' answers."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from arena.accounts.authentication import signed_in, viewer
from arena.contests import admitting, selectors
from arena.contests.forms import EntryForm
from arena.contests.kinds import Contest, Key
from arena.contests.models import Application, Page
from arena.contests.views.page import contest_page
from arena.leagues.access import visible_leagues
from arena.leagues.invitations import invited_to
from arena.leagues.notices import mark_as_read
from arena.web.confirming import confirmation
from arena.web.numbers import whole_number
from arena.web.pages import page_of, refusal_as_message
from arena.web.refusal import Refusal
from arena.web.sheets import sheet


def entry(request: HttpRequest, kind: type[Contest], key: Key) -> HttpResponse:
    return _entry_page(request, selectors.visible_page(viewer(request), kind, key), is_visible=True)


@login_required
def entry_by_invitation(request: HttpRequest, secret: str) -> HttpResponse:
    return _entry_page(request, selectors.page_for(invited_to(secret)), is_visible=False)


def _entry_page(request: HttpRequest, page: Page, *, is_visible: bool) -> HttpResponse:
    """Shows and handles the entry form.

    For someone who has only an invitation, it has no links into the league.
    """
    user = viewer(request)
    context: dict[str, object] = {
        "is_outside": not is_visible,
        "is_open": page.contest.is_open,
    }
    if user is None:
        return contest_page(request, "contests/entry.html", page, 200, **context)
    form = EntryForm(user, page, request.POST if request.method == "POST" else None)
    if form.is_valid():
        sent = form.cleaned_data
        terms_hash = request.POST.get("terms_hash", "") if sent.get("accept") else ""
        try:
            applied = admitting.enter(user, page, terms_hash, sent.get("bot"), sent.get("message", ""))
        except Refusal as refusal:
            form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
        else:
            if not applied:
                messages.success(request, _("You are in %(name)s.") % {"name": page.name})
            return redirect(request.path if applied else page.get_absolute_url())
    applications = list(selectors.applications_of(user, page))
    is_pending = page.needs_approval and any(
        each.state != Application.State.APPROVED for each in applications
    )
    is_member = page.league.memberships.filter(user=user).exists()
    context |= {
        "form": form,
        "acceptance": page.pk and page.acceptance_by(user),
        "applications": applications,
        "is_declined": page.contest.takes_bots and page.needs_approval and selectors.is_declined(user, page),
        "has_no_bot": page.contest.takes_bots and not form["bot"].subwidgets,
        "is_settled": not page.contest.takes_bots
        and ("accept" not in form.fields if is_member else is_pending),
        "is_member": is_member,
    }
    return contest_page(request, "contests/entry.html", page, 400 if form.errors else 200, **context)


@login_required
def application(request: HttpRequest, number: int) -> HttpResponse:
    """Shows an applicant where their application stands, also outside a private league, and withdraws it."""
    user = signed_in(request)
    found = get_object_or_404(selectors.own_applications(user), pk=number)
    page = found.page
    is_visible = visible_leagues(user).filter(pk=page.league_id).exists()
    if page.contest.row != page.league and not is_visible:
        raise Http404
    if request.method != "POST":
        mark_as_read(user, request.path)
        context = {"applications": [found], "is_outside": not is_visible}
        return contest_page(request, "contests/application.html", page, 200, **context)
    question = _("Withdraw the application to %(name)s?") % {"name": page.name}
    effects = [_("You can apply again while entries are open.")]
    if asked := confirmation(request, question, effects=effects, button=_("Withdraw"), back=request.path):
        return asked
    with refusal_as_message(request):
        admitting.withdraw(user, page, found.bot_id)
        messages.success(request, _("Your application has been withdrawn."))
    return redirect(page.path("entry") if is_visible else "/")


@login_required
def applications(request: HttpRequest, kind: type[Contest], key: Key) -> HttpResponse:
    page = selectors.organised_page(viewer(request), kind, key)
    if request.method == "POST":
        return _answer(request, page) or redirect(request.get_full_path())
    mark_as_read(signed_in(request), request.path)
    acceptances = selectors.acceptances_of(page)
    listed = page_of(request, selectors.applications_to(page))
    return contest_page(
        request,
        "contests/applications.html",
        page,
        page=listed,
        waiting=[each for each in listed if each.state == Application.State.WAITING],
        acceptances=acceptances[:20],
        accepted=acceptances.count(),
    )


def _answer(request: HttpRequest, page: Page) -> HttpResponse | None:
    """Approves or declines the applications that the form names. Any that arrived since keep waiting."""
    named, approve = (
        map(whole_number, request.POST.getlist("application")),
        request.POST.get("act") == "approve",
    )
    found = [get_object_or_404(selectors.applications_to(page), pk=each) for each in named]
    question, effects = _("Approve all of these?"), [str(each.bot or each.user) for each in found]
    if asked := confirmation(request, question, effects=effects, button=_("Approve"), back=request.path):
        return asked
    for each in found:
        with refusal_as_message(request):
            reason = request.POST.get("reason", "")
            admitting.decide(signed_in(request), each, approve=approve, reason=reason)
    return None


@login_required
def acceptances_sheet(request: HttpRequest, kind: type[Contest], key: Key) -> HttpResponse:
    page = selectors.organised_page(viewer(request), kind, key)
    rows: list[list[object]] = [["member", "accepted_at", "current", "terms"]]
    for each in selectors.acceptances_of(page).order_by("pk"):
        terms = each.wording.text
        rows.append([each.user.username, each.at.isoformat(timespec="seconds"), terms == page.terms, terms])
    return sheet("accepted-terms.csv", rows)
