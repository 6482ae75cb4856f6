"""The page on which organisers set seeds, guests and categories."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from arena.accounts.authentication import signed_in
from arena.tournaments.access import organised_tournament
from arena.tournaments.seeding_forms import SeedingForm
from arena.tournaments.selectors.receipts import listed_entries
from arena.tournaments.services.categories import change_entries
from arena.web.numbers import whole_number
from arena.web.pages import page_of
from arena.web.refusal import Refusal

_ROWS = 100


@login_required
def seeding(request: HttpRequest, tournament_id: int) -> HttpResponse:
    user = signed_in(request)
    tournament = organised_tournament(user, tournament_id)
    entries = listed_entries(tournament)
    page = page_of(request, entries, _ROWS)
    # The rows that were sent, since entries may have come and gone since the page was loaded.
    sent = entries.filter(bot__in=filter(None, map(whole_number, request.POST.getlist("bot"))))
    form = SeedingForm(tournament, list(sent if request.POST else page), request.POST or None)
    if form.is_valid():
        try:
            change_entries(user, tournament, form.changes())
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            if any(
                name.startswith(("hand_seed-", "is_guest-")) for name in request.POST.keys() - form.fields
            ):
                text = _("The tournament has moved on since you opened the page. Check what was saved.")
                messages.warning(request, text)
            else:
                messages.success(request, _("Saved."))
            return redirect(request.get_full_path())
    return render(request, "tournaments/seeding.html", {"tournament": tournament, "form": form, "page": page})
