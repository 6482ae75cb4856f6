"""The class list's page, its buttons, and the page behind a personal link."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.leagues.access import require_organiser, staffed_league
from arena.leagues.invitations import SESSION_KEY
from arena.leagues.models import League
from arena.leagues.views import league_page
from arena.roster import closing, invitations, linking
from arena.roster.drafts import keep_draft
from arena.roster.models import Student
from arena.roster.selectors import groups
from arena.web.confirming import confirmation
from arena.web.pages import page_of, refusal_as_message
from arena.web.refusal import Refusal
from arena.web.sheets import sheet
from arena.web.text import searchable

_SHOWN = 10


@login_required
def roster(request: HttpRequest, slug: str) -> HttpResponse:
    """Shows the class list, and takes a file for the preview."""
    league, problem = staffed_league(viewer(request), slug), ""
    if request.method == "POST":
        try:
            if not (file := request.FILES.get("file")):
                raise Refusal(_("Choose a file."))
            return redirect("roster-preview", slug, keep_draft(league, file.read()))
        except Refusal as refusal:
            problem = str(refusal)
    enrolled, dropped = league.roster.enrolled(), league.roster.exclude(dropped_at=None)
    rows, group = dropped if "dropped" in request.GET else enrolled, request.GET.get("group", "")
    if search := searchable(request.GET.get("search", "").strip()):
        rows = rows.filter(search_text__contains=search)
    if group and group.isprintable():
        rows = rows.filter(group=group)
    if "absent" in request.GET:
        rows = rows.without_account()
    unlisted = closing.players_not_listed(league)
    return league_page(
        request,
        "roster/roster.html",
        league,
        problem=problem,
        page=page_of(request, rows.select_related("user")),
        listed=enrolled.count(),
        absent=enrolled.without_account().count(),
        dropped=dropped.count(),
        not_reached=invitations.not_reached(league).count(),
        member_ids=set(league.memberships.values_list("user", flat=True)),
        groups=groups(league),
        unlisted=unlisted[:_SHOWN],
        unlisted_count=unlisted.count(),
    )


@login_required
def links(request: HttpRequest, slug: str) -> HttpResponse:
    league = staffed_league(viewer(request), slug)
    return sheet(f"{slug}-links.csv", invitations.link_rows(league, request.build_absolute_uri("/")[:-1]))


@require_POST
@login_required
def act(request: HttpRequest, slug: str) -> HttpResponse:
    """Mails the links, or closes or opens the league."""
    user, back = signed_in(request), reverse("roster", args=[slug])
    league, action = staffed_league(user, slug), request.POST.get("act")
    if action not in ("mail", "mail_again"):
        require_organiser(user, league)
    with refusal_as_message(request):
        if action in ("mail", "mail_again"):
            students = (invitations.to_be_mailed if action == "mail" else invitations.not_reached)(league)
            effects = [
                _("Students with an address who have not joined: %(count)s.") % {"count": students.count()}
            ]
            if page := confirmation(
                request, _("Mail the personal links?"), effects=effects, button=_("Mail them"), back=back
            ):
                return page
            count = invitations.mail_links(user, league, students, request.build_absolute_uri("/")[:-1])
            text = _(
                "Links queued for mailing: %(count)s. This page will show any that the mail server refuses."
            )
            messages.success(request, text % {"count": count})
        elif action == "close":
            question = _("Close the league to everyone else?")
            if page := confirmation(
                request, question, effects=_effects_of_closing(league), button=_("Close it"), back=back
            ):
                return page
            closing.close_to_others(user, league)
        elif action == "open":
            closing.open_to_others(user, league)
    return redirect(back)


def _effects_of_closing(league: League) -> list[str]:
    effects = [_("The league becomes private, and only a personal link or a listed address lets anyone in.")]
    if names := list(closing.players_not_listed(league).values_list("user__username", flat=True)):
        text = _("These players are not on the list, so they are removed and their bots retired: %(names)s.")
        effects += [
            text % {"names": ", ".join(names)},
            _("A personal link brings them back, with their bots and teams as they were."),
        ]
    return effects


@require_POST
@login_required
def change_row(request: HttpRequest, slug: str, row_id: int) -> HttpResponse:
    league, back = staffed_league(viewer(request), slug), reverse("roster", args=[slug])
    student, action = get_object_or_404(league.roster, pk=row_id), request.POST.get("act", "")
    if action != "restore":
        question, effects, button = _confirmation_texts(action, student)
        question %= {"name": student.label}
        if page := confirmation(request, question, effects=effects, button=button, back=back):
            return page
    acts = {"remove": linking.drop, "restore": linking.restore, "erase": linking.erase}
    with refusal_as_message(request):
        acts.get(action, linking.renew_link)(signed_in(request), student)
    return redirect(back)


def _confirmation_texts(action: str, student: Student) -> tuple[str, list[str], str]:
    """Returns the question, the effects and the button's label for confirming an action."""
    if action == "remove":
        effects = [
            _("They are left out of the files for Moodle and Canvas, and their link stops working."),
            _("Nothing is deleted. Put them back, or import them again, and all is as before."),
        ]
        return _("Take %(name)s off the class list?"), effects, _("Remove")
    effects = [_("Their present link stops working.")]
    if student.member:
        text = _("The account %(name)s is no longer linked to them. It stays in the league, with its grades.")
        effects.append(text % {"name": student.member})
    if action == "erase":
        if not student.member:
            effects.append(_("Any marks that the staff gave them are deleted."))
        return _("Erase the name, id and address of %(name)s for good?"), effects, _("Erase")
    effects += [effect for effects_on in linking.RENEWAL_EFFECTS for effect in effects_on(student)]
    return _("Make a new personal link for %(name)s?"), effects, _("Make a new link")


def enrol(request: HttpRequest, secret: str) -> HttpResponse:
    """The page behind a personal link."""
    student, user = linking.invited_student(secret), viewer(request)
    league, is_own = student.league, user is not None and student.user_id == user.pk
    if is_own and league.memberships.filter(user=user).exists():
        return redirect("course", league.slug)
    if user is None and not student.has_account:
        request.session[SESSION_KEY] = league.invitation  # it lets them sign up where that needs one
    elif user and request.method == "POST":
        with refusal_as_message(request):
            linking.link(secret, user)
            messages.success(request, _("You are in %(name)s.") % {"name": league.name})
        return redirect(request.path)
    context = {"student": student, "league": league, "is_taken": student.has_account and not is_own}
    return render(request, "roster/enrol.html", context)
