from allauth.account.forms import SignupForm
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from arena.accounts import services
from arena.accounts.authentication import signed_in
from arena.accounts.models import Token
from arena.web.refusal import Refusal


@never_cache
def setup(request: HttpRequest, secret: str) -> HttpResponse:
    if not services.open_setup_links(secret).exists():
        return render(request, "accounts/setup_used.html", status=404)
    form = SignupForm(request.POST or None)
    if form.is_valid():
        try:
            login(request, services.make_first_organiser(secret, lambda: form.save(request)))
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, "You are this site's organiser. Give its address to your players.")
            return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    new_token = services.issue_token(user) if request.method == "POST" else None
    context = {"new_token": new_token, "token": Token.objects.filter(user=user).first()}
    return render(request, "accounts/account.html", context)
