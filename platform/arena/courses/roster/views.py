import secrets
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.courses.roster import importing, invitations, linking
from arena.courses.roster.files import Row, read_rows
from arena.courses.roster.headings import FIELDS
from arena.courses.roster.reading import Layout, find_layout, read_students
from arena.courses.roster.selectors import groups
from arena.leagues.access import require_organiser, staffed_league
from arena.leagues.invitations import SESSION_KEY
from arena.leagues.models import League
from arena.leagues.views import league_page
from arena.web.confirming import confirmation
from arena.web.pages import page_of, refusal_as_message
from arena.web.refusal import Refusal
from arena.web.sheets import sheet
from arena.web.text import searchable

_DRAFT_SECONDS = 3600
_SHOWN = 10


@login_required
def roster(request: HttpRequest, slug: str) -> HttpResponse:
    """Shows the class list, and takes a file for the preview."""
    league, problem = staffed_league(viewer(request), slug), ""
    if request.method == "POST":
        try:
            if not (file := request.FILES.get("file")):
                raise Refusal(_("Choose a file."))
            draft = secrets.token_hex(12)
            cache.set(_draft_key(league, draft), read_rows(file.read()), _DRAFT_SECONDS)
            return redirect("roster-preview", slug, draft)
        except Refusal as refusal:
            problem = str(refusal)
    rows, group = league.roster.select_related("user"), request.GET.get("group", "")
    if search := searchable(request.GET.get("search", "").strip()):
        rows = rows.filter(search_text__contains=search)
    if group and group.isprintable():
        rows = rows.filter(group=group)
    unlisted = invitations.players_not_listed(league)
    return league_page(
        request,
        "courses/roster.html",
        league,
        problem=problem,
        page=page_of(request, rows.filter(user=None) if "absent" in request.GET else rows),
        listed=league.roster.count(),
        absent=league.roster.filter(user=None).count(),
        groups=groups(league),
        unlisted=unlisted[:_SHOWN],
        unlisted_count=unlisted.count(),
    )


def _draft_key(league: League, draft: str) -> str:
    return f"roster-{league.pk}-{draft[:40]}"


@login_required
def preview(request: HttpRequest, slug: str, draft: str) -> HttpResponse:
    league = staffed_league(viewer(request), slug)
    rows: list[Row] | None = cache.get(_draft_key(league, draft))
    if rows is None:
        messages.info(request, _("That preview is over. Choose the file again to import it."))
        return redirect("roster", slug)
    layout, context = find_layout(rows), dict[str, Any]()
    width = max(len(row.cells) for row in rows[max(layout.start - 1, 0) :][:100])
    sent = request.POST or request.GET
    try:
        if "column" in sent:
            layout = _chosen_layout(layout, sent.getlist("column")[:width], has_headings="headings" in sent)
        read = read_students(rows, layout)
        if "import" in request.POST:
            remove = "remove_absent" in request.POST
            done = importing.import_students(signed_in(request), league, read, remove_absent=remove)
            cache.delete(_draft_key(league, draft))
            words = {"added": len(done.added), "changed": len(done.changed)}
            messages.success(request, _("Imported: %(added)s added, %(changed)s changed.") % words)
            return redirect("roster", slug)
        changes = importing.changes_for(league, read)
        context = {
            "changes": changes,
            "understood": [*changes.added, *changes.changed, *changes.unchanged][:_SHOWN],
            "skipped": read.skipped[:_SHOWN],
        }
    except Refusal as refusal:
        context["problem"] = refusal
    field_of = {column: field for field, column in layout.columns.items()}
    sample = [(row.cells + [""] * width)[:width] for row in rows[max(layout.start - 1, 0) :][:4]]
    columns = [(field_of.get(at, ""), [cells[at] for cells in sample]) for at in range(width)]
    return league_page(
        request,
        "courses/roster_preview.html",
        league,
        columns=columns,
        fields=FIELDS,
        layout=layout,
        **context,
    )


def _chosen_layout(found: Layout, fields: list[str], *, has_headings: bool) -> Layout:
    start = max(found.start, 1) if has_headings else max(found.start - 1, 0)
    columns = {field: column for column, field in enumerate(fields) if field in FIELDS}
    repeated = [FIELDS[field] for field in columns if fields.count(field) > 1]
    return Layout(
        start, columns, _("Only one column can be “%(field)s”.") % {"field": repeated[0]} if repeated else ""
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
    if action != "mail":
        require_organiser(user, league)
    with refusal_as_message(request):
        if action == "mail":
            effects = [
                _("Students with an address who have not joined: %(count)s.")
                % {"count": invitations.to_be_mailed(league).count()}
            ]
            if page := confirmation(
                request, _("Mail the personal links?"), effects=effects, button=_("Mail them"), back=back
            ):
                return page
            count = invitations.mail_links(user, league, request.build_absolute_uri("/")[:-1])
            messages.success(request, _("Links on their way: %(count)s.") % {"count": count})
        elif action == "close":
            question = _("Close the league to everyone else?")
            if page := confirmation(
                request, question, effects=_effects_of_closing(league), button=_("Close it"), back=back
            ):
                return page
            invitations.close_to_others(user, league)
        elif action == "open":
            invitations.open_to_others(user, league)
    return redirect(back)


def _effects_of_closing(league: League) -> list[str]:
    effects = [_("The league becomes private, and only a personal link or a listed address lets anyone in.")]
    if names := list(invitations.players_not_listed(league).values_list("user__username", flat=True)):
        text = _("These players are not on the list, so they are removed and their bots retired: %(names)s.")
        effects += [
            text % {"names": ", ".join(names)},
            _("A personal link brings them back. Nothing is deleted."),
        ]
    return effects


@require_POST
@login_required
def change_row(request: HttpRequest, slug: str, row_id: int) -> HttpResponse:
    league, back = staffed_league(viewer(request), slug), reverse("roster", args=[slug])
    student, removing = get_object_or_404(league.roster, pk=row_id), request.POST.get("act") == "remove"
    if removing:
        question, button = _("Take %(name)s off the class list?"), _("Remove")
    else:
        question, button = _("Make a new personal link for %(name)s?"), _("Make a new link")
    effects = [_("Their present link stops working.")]
    if student.user:
        text = _("The account %(name)s is no longer linked to them. It stays in the league, with its grades.")
        effects.append(text % {"name": student.user.username})
    if page := confirmation(
        request, question % {"name": student.label}, effects=effects, button=button, back=back
    ):
        return page
    with refusal_as_message(request):
        (linking.remove_row if removing else linking.renew_link)(signed_in(request), student)
    return redirect(back)


def enrol(request: HttpRequest, secret: str) -> HttpResponse:
    """The page behind a personal link."""
    student, user = linking.invited_student(secret), viewer(request)
    if user and student.user_id == user.pk:
        return redirect("course", student.league.slug)
    if user is None and not student.user_id:
        request.session[SESSION_KEY] = student.league.invitation  # it lets them sign up where that needs one
    elif user and request.method == "POST":
        with refusal_as_message(request):
            linking.link(student, user)
            messages.success(request, _("You are in %(name)s.") % {"name": student.league.name})
        return redirect(request.path)
    return render(request, "courses/enrol.html", {"student": student, "league": student.league})
