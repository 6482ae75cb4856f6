"""Uploading a bot, reading its source, and choosing its version."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.accounts.models import User
from arena.bots import access, services, uploading
from arena.bots.access import can_see_private_details
from arena.bots.forms import UploadForm, VersionForm, file_or_pasted
from arena.bots.held_files import held_file, hold_file
from arena.bots.models import Bot
from arena.bots.sources import source_files
from arena.bots.trust import why_no_uploads
from arena.jobs.hosts import offered_languages
from arena.leagues.access import visible_league
from arena.leagues.selectors import open_leagues
from arena.leagues.views import redirect_for_lack_of_a_league
from arena.storage.reading import DamagedFile
from arena.web.errors import text_too_long
from arena.web.highlighting import Highlighter
from arena.web.pages import download, refusal_as_message
from arena.web.refusal import Refusal, Unavailable
from bots_sandbox import LANGUAGES
from tablic.starters import RULES_FILES, STARTERS


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    user, slug = signed_in(request), request.GET.get("league")
    if slug:
        try:
            visible_league(user, slug)
        except Http404 as error:
            advice = _("If it is private, first join it by the organiser's invitation link.")
            raise Unavailable(f"{error} {advice}") from None
    elif request.method != "POST" and not open_leagues(user).exists():
        return redirect_for_lack_of_a_league(request)
    sent = (request.POST, request.FILES) if request.method == "POST" else ()
    return _upload_page(request, UploadForm(user, *sent, initial=request.GET.dict()), None)


@login_required
def upload_version(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = access.own_bot(viewer(request), bot_id)
    return _upload_page(
        request, VersionForm(request.POST, request.FILES) if request.method == "POST" else VersionForm(), bot
    )


def _upload_page(request: HttpRequest, form: VersionForm, bot: Bot | None) -> HttpResponse:
    user, question = signed_in(request), {}
    if form.is_valid():
        sent = form.cleaned_data
        league, name = (bot.league, bot.name) if bot else (sent["league"], sent["name"])
        try:
            file_name, content, entry = _sent_program(user, sent)
            version, is_new = uploading.upload(user, league, name, file_name, content, bot, entry=entry)
        except uploading.EntryNeeded as unclear:
            question = {"candidates": unclear.candidates, "held": hold_file(user, content)}
        except Refusal as refusal:
            form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
        else:
            if not is_new:
                messages.info(
                    request,
                    _("That is the same program as version %(number)s, so no version was added.")
                    % {"number": version.number},
                )
            return redirect(version.bot)
    if question:
        return render(request, "bots/choose_entry.html", {"form": form, "bot": bot, **question}, status=400)
    starters = [(name, LANGUAGES[name].title) for name in offered_languages() if name in STARTERS]
    context = {
        "form": form,
        "bot": bot,
        "starters": starters,
        "rules_files": {RULES_FILES[name].name: name for name, _title in starters if name in RULES_FILES},
        "closed": _why_closed(user, bot),
        "own_names": list(Bot.objects.owned_by(user).values_list("league__slug", "name")),
        "longest_text": settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        "text_too_long": text_too_long(),
    }
    return render(request, "bots/upload.html", context, status=400 if form.errors else 200)


def _sent_program(user: User, sent: dict[str, Any]) -> tuple[str, bytes, str | None]:
    """Returns a file's name and content, and the entry if its author has just chosen one."""
    if sent["held"]:
        return "bot.zip", held_file(user, sent["held"]), sent["entry"]
    return *file_or_pasted(sent), None


def _why_closed(user: User, bot: Bot | None) -> str | None:
    if bot:
        try:
            services.require_changeable(bot.league, bot, user)
        except Refusal as refusal:
            return str(refusal)
    return why_no_uploads(user)


def starter(request: HttpRequest, language: str) -> HttpResponse:
    if language not in STARTERS:
        raise Http404
    return download(STARTERS[language].read_bytes(), STARTERS[language].name, "application/octet-stream")


def rules_file(request: HttpRequest, language: str) -> HttpResponse:
    if language not in RULES_FILES:
        raise Http404
    file = RULES_FILES[language]
    return download(file.read_bytes(), file.name, "application/octet-stream")


def source(request: HttpRequest, bot_id: int, number: int) -> HttpResponse:
    bot = access.visible_bot(viewer(request), bot_id)
    access.require_source(viewer(request), bot)
    version = get_object_or_404(bot.versions, number=number)
    error = version.shown_error if can_see_private_details(viewer(request), bot) else ""
    context: dict[str, object] = {
        "version": version,
        "error": error,
        "owned": bot.is_owned_by(viewer(request)),
    }
    try:
        highlighter = Highlighter()
        context["files"] = [
            (each, highlighter.listing(each.path, each.text or "")) for each in source_files(version)
        ]
    except DamagedFile as damage:
        context["damage"] = damage
    return render(request, "bots/source.html", context)


@require_POST
@login_required
def activate(request: HttpRequest, bot_id: int, number: int) -> HttpResponse:
    bot = access.own_bot(viewer(request), bot_id)
    with refusal_as_message(request), services.changing(signed_in(request), bot):
        access.require_owner(viewer(request), bot)
        services.activate(bot, number)
    return redirect(bot)
