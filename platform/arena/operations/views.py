from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.matches.selectors import visible_matches
from arena.operations.overview import overview, retry
from arena.web.pages import page_of, refusal_as_message


@login_required
def operations(request: HttpRequest) -> HttpResponse:
    state = overview(signed_in(request))
    return render(
        request, "operations/operations.html", {"overview": state, "page": page_of(request, state.failed)}
    )


@require_POST
@login_required
def retry_match(request: HttpRequest, match_id: int) -> HttpResponse:
    with refusal_as_message(request):
        retry(signed_in(request), get_object_or_404(visible_matches(viewer(request)), pk=match_id))
    return redirect("operations")
