from django.contrib.auth.decorators import login_required
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.accounts.models import folded
from arena.leagues import members
from arena.leagues.access import organised_league, staffed_league
from arena.leagues.attention import concerns
from arena.leagues.log import log_of
from arena.leagues.managing.removal import effects_of_removing, remove_member
from arena.leagues.models import League, Membership, Role
from arena.leagues.views import league_page
from arena.web.confirming import confirmation
from arena.web.pages import page_of, refusal_as_message


@login_required
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    """Shows what needs the staff's attention now."""
    user = signed_in(request)
    league = staffed_league(user, slug)
    return league_page(request, "leagues/overview.html", league, concerns=concerns(league, user))


@login_required
def members_page(request: HttpRequest, slug: str) -> HttpResponse:
    league = staffed_league(viewer(request), slug)
    listed = _listed_members(league, request.GET.get("search", ""))
    return league_page(
        request,
        "leagues/members.html",
        league,
        page=page_of(
            request, listed.exclude(user__mail_failure="") if "unreached" in request.GET else listed
        ),
        is_owner=league.is_owned_by(viewer(request)),
        invitation=request.build_absolute_uri(league.invitation_path),
    )


def _listed_members(league: League, search: str) -> QuerySet[Membership]:
    """Lists the members that match a search, the staff first."""
    found = members.members(league).order_by("-is_owner", "-is_organiser", "-is_assistant", "pk")
    return (
        found.filter(user__folded_name__contains=folded(search.strip()))
        if search.strip() and search.isprintable()
        else found
    )


@require_POST
@login_required
def change_member(request: HttpRequest, slug: str, membership_id: int) -> HttpResponse:
    league = organised_league(viewer(request), slug)
    membership = get_object_or_404(league.memberships, pk=membership_id)
    is_oneself, back = membership.user == request.user, reverse("league-members", args=[slug])
    removing, name = "remove" in request.POST, {"name": membership.user.username}
    role = Role.ORGANISER if request.POST.get("organiser") == "yes" else Role.PLAYER
    if request.POST.get("role") in Role.values:
        role = Role(request.POST["role"])
    if removing:
        question, effects, button = (
            _("Remove %(name)s from the league?") % name,
            effects_of_removing(membership),
            _("Remove"),
        )
    else:
        question, effect, button = _confirmation_texts(role)
        question, effects = question % name, [effect]
    if page := confirmation(request, question, effects=effects, button=button, back=back):
        return page
    with refusal_as_message(request):
        if removing:
            remove_member(signed_in(request), membership)
        else:
            members.set_role(signed_in(request), membership, role)
        if is_oneself and not league.is_default:
            return redirect("leagues")
    return redirect(back)


def _confirmation_texts(role: Role) -> tuple[str, str, str]:
    """Returns the question, the effect and the button's label for confirming a change of role."""
    return {
        Role.PLAYER: (
            _("Make %(name)s a player?"),
            _("Only an organiser can put them back on the staff."),
            _("Make a player"),
        ),
        Role.ASSISTANT: (
            _("Make %(name)s an assistant?"),
            _(
                "They can read sources and real names, grade and give extensions, "
                "but not change settings or staff."
            ),
            _("Make an assistant"),
        ),
        Role.ORGANISER: (
            _("Make %(name)s an organiser?"),
            _("They can do everything but remove the owner and delete the league."),
            _("Make an organiser"),
        ),
        Role.OWNER: (
            _("Hand the league over to %(name)s?"),
            _("You stay an organiser. They can remove you, and delete the league."),
            _("Hand it over"),
        ),
    }[role]


@login_required
def log(request: HttpRequest, slug: str) -> HttpResponse:
    league = staffed_league(viewer(request), slug)
    return league_page(
        request,
        "leagues/log.html",
        league,
        page=page_of(request, log_of(league)),
    )
