"""The operator's page of platforms."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from arena.accounts.authentication import signed_in
from arena.lti import platforms
from arena.lti.forms import PlatformForm
from arena.lti.models import Platform, SigningKey
from arena.lti.protocol.keys import replace_signing_key
from arena.web.addresses import whole_address
from arena.web.confirming import confirmation
from arena.web.refusal import Refusal

_SESSION_KEY = "lti_registration"


def _require_operator(request: HttpRequest) -> None:
    if not signed_in(request).is_staff:
        raise PermissionDenied(_("This is for the site's operator."))


def _saves(request: HttpRequest, form: PlatformForm) -> bool:
    if not form.is_valid():
        return False
    try:
        platforms.save_platform(form)
    except Refusal as refusal:
        form.add_error(None, str(refusal))
        return False
    messages.success(request, _("Saved."))
    return True


@never_cache
@login_required
def platforms_page(request: HttpRequest) -> HttpResponse:
    _require_operator(request)
    act, back = request.POST.get("act"), reverse("lti-platforms")
    form = PlatformForm(request.POST if act == "add" else None)
    if _saves(request, form):
        return redirect(back)
    if act == "address":
        request.session[_SESSION_KEY] = platforms.new_registration_secret()
        return redirect(back)
    if act == "replace_key":
        effects = [
            _("The present key stops working at once."),
            _("Platforms fetch the new one by themselves. Grades wait until they have, and none is lost."),
        ]
        if page := confirmation(
            request, _("Replace the site's key?"), effects=effects, button=_("Replace the key"), back=back
        ):
            return page
        replace_signing_key()
        messages.success(request, _("The key is replaced."))
        return redirect(back)
    secret = request.session.get(_SESSION_KEY, "")
    context = {
        "platforms": Platform.objects.all(),
        "form": form,
        "addresses": platforms.site_addresses(request),
        "address": platforms.is_unused(secret)
        and whole_address(request, reverse("lti-register", args=[secret])),
        "key_made_at": SigningKey.objects.values_list("created_at", flat=True).first(),
    }
    return render(request, "lti/platforms.html", context)


@login_required
def platform_page(request: HttpRequest, platform_id: int) -> HttpResponse:
    _require_operator(request)
    platform, back = get_object_or_404(Platform, pk=platform_id), reverse("lti-platforms")
    if request.POST.get("act") == "remove":
        effects = [
            _("Leagues that are disconnected from their courses: %(count)s.")
            % {"count": platform.connected_courses.count()},
            _("Accounts that it can no longer sign in to, and that may need a password from you: %(count)s.")
            % {"count": platform.identities.count()},
        ]
        question = _("Remove the platform %(name)s?") % {"name": platform}
        if page := confirmation(request, question, effects=effects, button=_("Remove"), back=back):
            return page
        platforms.remove_platform(platform)
        return redirect(back)
    name, form = platform.name, PlatformForm(request.POST or None, instance=platform)
    if _saves(request, form):
        return redirect(back)
    return render(request, "lti/platform.html", {"name": name, "form": form})
