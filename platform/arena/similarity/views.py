from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.leagues.access import organised_league, staffed_league
from arena.leagues.views import league_page
from arena.similarity import base_files
from arena.similarity.copies import given_in
from arena.similarity.passages import side_by_side
from arena.similarity.report import arrival, compare_soon, covered_versions, latest_report
from arena.similarity.selectors import shown_groups, shown_versions
from arena.storage.reading import DamagedFile
from arena.web.confirming import confirmation
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal

_GROUPS_A_PAGE, _SHOWN_OF_A_GROUP, _LISTED = 10, 12, 30


@login_required
def report_page(request: HttpRequest, slug: str) -> HttpResponse:
    user = viewer(request)
    league = staffed_league(user, slug)
    if request.method == "POST":
        compare_soon(league)
        return redirect("likeness", slug)
    report, newest = latest_report(league), league.comparisons.defer("groups").first()
    context: dict[str, object] = {
        "report": report,
        "newest": newest,
        "base_files": league.base_files.only("name", "league"),
    }
    if report:
        in_full = "all" in request.GET
        page = Paginator(report.groups, _GROUPS_A_PAGE).get_page(request.GET.get("page"))
        groups = shown_groups(
            user, league, [group if in_full else group[:_SHOWN_OF_A_GROUP] for group in page]
        )
        partial = covered_versions(league).filter(
            bot__league=league, bot__owner__isnull=False, source__fingerprint__is_partial=True
        )
        starters = report.starters if in_full else report.starters[:_LISTED]
        context |= {
            "page": page,
            "groups": [
                (shown, len(whole), len(whole) - len(shown))
                for shown, whole in zip(groups, page, strict=True)
            ],
            "starters": shown_versions(user, league, starters).values(),
            "more_starters": len(report.starters) - len(starters),
            "partial": shown_versions(user, league, partial.values_list("pk", flat=True)[:_LISTED]).values(),
            "damaged": shown_versions(user, league, report.damaged).values(),
        }
    return league_page(request, "similarity/report.html", league, **context)


@login_required
def pair_page(request: HttpRequest, slug: str, first_id: int, second_id: int) -> HttpResponse:
    league = staffed_league(viewer(request), slug)
    shown = shown_versions(viewer(request), league, [first_id, second_id])
    if len(shown) < 2:
        raise Http404
    earlier, later = sorted(shown.values(), key=lambda each: arrival(each.version))
    try:
        files = side_by_side(earlier.version, later.version, given_in(league))
    except DamagedFile as damage:
        return league_page(request, "similarity/side_by_side.html", league, damage=damage)
    sides = [("a", "b", earlier, files[0]), ("b", "a", later, files[1])]
    return league_page(request, "similarity/side_by_side.html", league, sides=sides)


@require_POST
@login_required
def add_base_file(request: HttpRequest, slug: str) -> HttpResponse:
    league = organised_league(viewer(request), slug)
    with refusal_as_message(request):
        if not (file := request.FILES.get("file")):
            raise Refusal(_("Choose a file."))
        base_files.add_base_file(signed_in(request), league, file.name or "", file.read())
    return redirect("likeness", slug)


@require_POST
@login_required
def remove_base_file(request: HttpRequest, slug: str, file_id: int) -> HttpResponse:
    base_file = get_object_or_404(organised_league(viewer(request), slug).base_files, pk=file_id)
    question, back = (
        _("Remove the base file %(name)s?") % {"name": base_file.name},
        reverse("likeness", args=[slug]),
    )
    effects = [_("Its code counts in comparisons again.")]
    if page := confirmation(request, question, effects=effects, button=_("Remove"), back=back):
        return page
    with refusal_as_message(request):
        base_files.remove_base_file(signed_in(request), base_file)
    return redirect(back)
