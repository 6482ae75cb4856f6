import functools

from allauth.account.forms import SignupForm
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.accounts import services
from arena.accounts.authentication import signed_in
from arena.accounts.forms import TokenForm
from arena.accounts.limits import View
from arena.accounts.mail import confirmed_addresses
from arena.accounts.models import SSO_LAPSE
from arena.web.confirming import confirmation
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal


@never_cache
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    if not services.open_setup_links(secret).exists():
        return render(request, "accounts/setup_used.html", status=404)
    form = SignupForm(request.POST or None)
    if form.is_valid():
        try:
            user = services.make_first_organiser(secret, lambda: form.save(request))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            login(request, user, settings.AUTHENTICATION_BACKENDS[0])
            for address in EmailAddress.objects.filter(user=user):
                address.send_confirmation(request, signup=True)
            messages.success(
                request, gettext("You are this site's organiser. Give its address to your players.")
            )
            return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    bots = services.uploadable_bots(user)
    form = TokenForm(request.POST if request.method == "POST" else None, bots=bots)
    if form.is_valid():
        with refusal_as_message(request):
            _, request.session["new_token"] = services.issue_token(
                user, form.cleaned_data["name"], form.cleaned_data["bot"], form.expires_at
            )
        return redirect("account")
    context = {
        "new_token": request.session.pop("new_token", None),
        "form": form,
        "tokens": [(token, bots.get(token.bot or 0)) for token in user.tokens.all()],
        "address": confirmed_addresses([user.pk]).get(user.pk),
        "uses_sso": SocialAccount.objects.filter(user=user).exists(),
        "lapse_days": SSO_LAPSE.days,
    }
    return render(request, "accounts/account.html", context)


@require_POST
@login_required
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(signed_in(request).tokens, pk=token_id)
    if page := confirmation(
        request,
        gettext("Revoke the token %(name)s?") % {"name": token.name or token.pk},
        effects=[gettext("Scripts and terminals that use it are signed out, and need a new token.")],
        button=gettext("Revoke"),
        back=reverse("account"),
    ):
        return page
    token.delete()
    messages.success(request, gettext("The token is revoked."))
    return redirect("account")


def needs_password(view: View) -> View:
    """Makes a view refuse accounts that can sign in only through single sign-on."""

    @login_required
    @functools.wraps(view)
    def guarded(request: HttpRequest) -> HttpResponse:
        services.require_own_password(signed_in(request))
        return view(request)

    return guarded
