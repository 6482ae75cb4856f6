from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from arena.accounts.authentication import signed_in
from arena.accounts.mail import confirmed_addresses
from arena.leagues.mailing.choices import change_choices, choices_of, read_unsubscribe_key
from arena.leagues.mailing.forms import NoticeChoicesForm


@login_required
def choices_page(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = NoticeChoicesForm(choices_of(user.pk), request.POST or None)
    if form.is_valid():
        switches = {group: form.switches(group) for group in ("shown", "mailed")}
        change_choices(user, **switches, digest_only=form.cleaned_data.get("digest_only"))
        messages.success(request, _("Saved."))
        return redirect("notice-choices")
    context = {"form": form, "has_address": bool(confirmed_addresses([user.pk]))}
    return render(request, "leagues/notice_choices.html", context)


@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, key: str) -> HttpResponse:
    """Stops mail on a POST, which a mail program sends without cookies and must not be redirected (RFC 8058).

    A GET only asks, since programs that scan mail open its links.
    """
    user, kinds = read_unsubscribe_key(key)
    if request.method == "POST":
        change_choices(user, shown={}, mailed={each.name: False for each in kinds})
    choices = choices_of(user.pk)
    context = {
        "person": user,
        "kinds": kinds,
        "is_done": not any(choices.is_mailed(each.name) for each in kinds),
    }
    return render(request, "leagues/unsubscribe.html", context)
