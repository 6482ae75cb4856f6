from datetime import timedelta

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in
from arena.accounts.limits import seconds_to_wait, too_many
from arena.accounts.models import User
from arena.bots.sources import safe_name
from arena.privacy import deletion
from arena.privacy.exporting import export, is_large
from arena.privacy.forms import DeletionForm
from arena.privacy.models import Export
from arena.privacy.services import forget_exports, queue_export
from arena.roster.selectors import courses_listing
from arena.web.refusal import Refusal

_MAX_EXPORTS = 3


@require_POST
@login_required
def export_data(request: HttpRequest) -> HttpResponseBase:
    user = signed_in(request)
    if seconds := seconds_to_wait(f"export {user.pk}", _MAX_EXPORTS, timedelta(minutes=15)):
        return too_many(request, seconds)
    if is_large(user):
        queue_export(user)
        return redirect("packed-export")
    return FileResponse(export(user), as_attachment=True, filename=_zip_name(user))


@login_required
def packed_export(request: HttpRequest) -> HttpResponse:
    latest = Export.objects.filter(user=signed_in(request)).last()
    return render(request, "privacy/export.html", {"export": latest})


@login_required
def download_export(request: HttpRequest) -> HttpResponseBase:
    user = signed_in(request)
    packed = Export.objects.filter(user=user).exclude(path="").last()
    if packed is None:
        return redirect("packed-export")
    try:
        return FileResponse(default_storage.open(packed.path), as_attachment=True, filename=_zip_name(user))
    except FileNotFoundError:
        forget_exports(Export.objects.filter(pk=packed.pk))
        return redirect("packed-export")


@login_required
def delete_account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = DeletionForm(user, request.POST if request.method == "POST" else None)
    if form.is_bound and (seconds := seconds_to_wait(f"deletion {user.pk}", 10, timedelta(minutes=5))):
        return too_many(request, seconds)  # or a borrowed browser could guess at the password here
    if form.is_valid():
        try:
            deletion.delete_account(user)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            logout(request)
            messages.success(request, gettext("Your account is deleted."))
            return redirect("home")
    return render(request, "privacy/delete_account.html", {"form": form, "courses": courses_listing(user)})


def _zip_name(user: User) -> str:
    return f"tablic-arena-{safe_name(user.username)}.zip"
