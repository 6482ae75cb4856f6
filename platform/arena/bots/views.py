from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.bots import uploading
from arena.bots.forms import UploadForm
from arena.bots.models import Bot, Version
from arena.bots.store import packed_files
from arena.bots.trust import why_no_uploads
from arena.bots.versions import choose_version
from arena.jobs.hosts import offered_languages
from arena.web.pages import download
from arena.web.refusal import Refusal
from bots_sandbox import LANGUAGES
from tablic.starters import STARTERS


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = (
        UploadForm(request.POST, request.FILES)
        if request.method == "POST"
        else UploadForm(initial=request.GET.dict())
    )
    if form.is_valid():
        sent = form.cleaned_data
        try:
            version, is_new = uploading.upload(
                user, sent["league"], sent["name"], sent["file"].name, sent["file"].read()
            )
        except Refusal as refusal:
            form.add_error(refusal.field, str(refusal))
        else:
            if not is_new:
                messages.info(
                    request, f"That is the same program as version {version.number}, so no version was added."
                )
            return redirect(version.bot)
    starters = [(name, LANGUAGES[name].title) for name in offered_languages() if name in STARTERS]
    context = {"form": form, "starters": starters, "closed": why_no_uploads(user)}
    return render(request, "bots/upload.html", context, status=400 if form.errors else 200)


def starter(request: HttpRequest, language: str) -> HttpResponse:
    if language not in STARTERS:
        raise Http404
    return download(STARTERS[language].read_bytes(), STARTERS[language].name, "application/octet-stream")


def source(request: HttpRequest, bot_id: int, number: int) -> HttpResponse:
    version = get_object_or_404(Version, bot_id=bot_id, number=number)
    if not version.bot.shows_source_to(viewer(request)):
        raise PermissionDenied("Only its owner and the league's organisers can see this bot's source.")
    return download(
        packed_files(version.source), f"{slugify(version.bot.name) or 'bot'}-v{number}.zip", "application/zip"
    )


@require_POST
@login_required
def activate(request: HttpRequest, bot_id: int, number: int) -> HttpResponse:
    version = get_object_or_404(
        _own_bot(request, bot_id).versions, number=number, status=Version.Status.READY
    )
    with transaction.atomic():
        choose_version(version)
    return redirect(version.bot)


@require_POST
@login_required
def publish(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = _own_bot(request, bot_id)
    bot.source_is_public = request.POST.get("public") == "yes"
    bot.save(update_fields=["source_is_public"])
    return redirect(bot)


def _own_bot(request: HttpRequest, bot_id: int) -> Bot:
    bot = get_object_or_404(Bot, pk=bot_id)
    if not bot.is_owned_by(viewer(request)):
        raise PermissionDenied("Only its owner can change this bot.")
    return bot
