"""The editor's page, and the requests of its script."""

import functools
import json
import re
from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in
from arena.bots.access import visible_bots
from arena.bots.forms import joined_leagues
from arena.bots.models import Version
from arena.bots.uploading import describe_repeat
from arena.editor import drafts, runs
from arena.editor.code import Code, checked_code, code_of, starter_code
from arena.editor.desks import USUAL_OPPONENT, Desk, desk_at, languages_of, opponents_in
from arena.editor.marks import marks_in
from arena.editor.models import Draft, Run
from arena.editor.words import editor_words
from arena.leagues.access import visible_league, visible_leagues
from arena.leagues.models import DEFAULT_SLUG
from arena.replays.showing import site_words
from arena.storage.reading import DamagedFile
from arena.web.refusal import Refusal, TooMany, Unavailable
from bots_sandbox import LANGUAGES
from tablic.viewer.cards import sprite

_LISTED = 50


@login_required
def open_editor(request: HttpRequest) -> HttpResponse:
    """Redirects to the editor for a new bot, in the given league or the user's own.

    It opens the language of their latest draft.
    """
    user = signed_in(request)
    own = joined_leagues(user).filter(archived_at=None).last()
    league = visible_league(user, request.GET.get("league") or (own.slug if own else DEFAULT_SLUG))
    if not (languages := languages_of(league)):
        raise Unavailable(_("The editor has none of this league's languages. Upload a file instead."))
    begun = Draft.objects.filter(user=user, league=league, language__in=languages).order_by("saved_at").last()
    return redirect(Desk(user, league, language=begun.language if begun else languages[0]).path)


@never_cache  # a page from the browser's history would hold an old draft
@login_required
def editor(request: HttpRequest, **address: Any) -> HttpResponse:
    desk = desk_at(signed_in(request), **address)
    draft, start = desk.drafts.first(), request.GET.get("from")
    latest, version = desk.latest_version(), None
    if draft and start is None:
        code = draft.code
    elif desk.bot:
        version = latest if start is None else _numbered(desk, start)
        assert version is not None
        code = code_of(version)
    else:
        code = starter_code(desk.language)
    data = {
        "code": code,
        "revision": draft.revision if draft else 0,
        "isFresh": start is not None,
        "replacesDraft": bool(draft and draft.code != code),
        "path": desk.path,
        "storageKey": f"draft {desk.user.pk} {desk.path}",
        "rejection": _rejection(version, code),
        "words": site_words() | editor_words(),
    }
    context = {
        "desk": desk,
        "data": data,
        "newer": latest if draft and latest and not version and latest.number > code["base"] else None,
        "opponents": opponents_in(desk.league),
        "usual_opponent": USUAL_OPPONENT,
        "sprite": sprite(),
    }
    return render(request, "editor/editor.html", context | _other_desks(desk))


def _numbered(desk: Desk, number: str) -> Version:
    if not (desk.bot and number.isascii() and number.isdigit() and len(number) < 10):
        raise Http404
    return get_object_or_404(desk.bot.versions, number=number)


def _rejection(version: Version | None, code: Code) -> dict[str, Any] | None:
    if not (version and version.error):
        return None
    return {"problem": version.shown_error, "marks": marks_in(version.error, list(code["files"]))}


def _other_desks(desk: Desk) -> dict[str, Any]:
    return {
        "languages": [(name, LANGUAGES[name].title) for name in languages_of(desk.league)],
        "versions": desk.bot.versions.order_by("-number")[:_LISTED] if desk.bot else [],
        "own_bots": visible_bots(desk.user).owned_by(desk.user).order_by("retired", "-pk")[:_LISTED],
    }


def _for_the_script(act: Callable[[HttpRequest, Desk, Code], dict[str, Any]]) -> Callable[..., HttpResponse]:
    """Makes a JSON view for the editor's script. It parses the target and the code, and reports refusals."""

    @require_POST
    @login_required
    @functools.wraps(act)
    def view(request: HttpRequest, **address: Any) -> HttpResponse:
        desk = desk_at(signed_in(request), **address)
        try:
            return JsonResponse(act(request, desk, checked_code(_read_json(request.POST.get("code", "")))))
        except drafts.ChangedElsewhere as changed:
            return JsonResponse({"code": changed.draft.code, "revision": changed.draft.revision}, status=409)
        except (Refusal, DamagedFile) as refusal:
            return JsonResponse({"detail": str(refusal)}, status=429 if isinstance(refusal, TooMany) else 400)

    return view


def _read_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


@_for_the_script
def save(request: HttpRequest, desk: Desk, code: Code) -> dict[str, Any]:
    revision, writer = request.POST.get("revision", ""), request.POST.get("writer", "")
    if not (re.fullmatch("[0-9]{1,9}", revision) and re.fullmatch("[0-9a-z]{1,40}", writer)):
        raise Refusal(_("The editor sent something that the site can't read. Reload the page."))
    return {"revision": drafts.save_draft(desk, code, int(revision), writer).revision}


@_for_the_script
def run(request: HttpRequest, desk: Desk, code: Code) -> dict[str, Any]:
    queued = runs.start_run(desk, code, request.POST.get("opponent", ""), request.POST.get("seed", ""))
    return {"url": reverse("run", args=[queued.pk]), "seed": queued.seed}


@_for_the_script
def submit(request: HttpRequest, desk: Desk, code: Code) -> dict[str, Any]:
    done = drafts.submit(desk, code, *(request.POST.get(name, "") for name in ("name", "note", "writer")))
    if not done.is_new:
        messages.info(request, describe_repeat(done.version))
    if done.unused_note:
        text = _("That version keeps its own note, so this one was not saved: %(note)s")
        messages.info(request, text % {"note": done.unused_note})
    if done.left_out:
        text = _("These files are no part of the program, so they stay in your draft: %(files)s")
        messages.info(request, text % {"files": ", ".join(done.left_out)})
    return {"url": done.version.bot.get_absolute_url()}


@never_cache
@login_required
def run_progress(request: HttpRequest, run_id: int) -> HttpResponse:
    user = signed_in(request)
    own = Run.objects.filter(user=user, league__in=visible_leagues(user)).defer("code")
    return JsonResponse(runs.progress_of(get_object_or_404(own, pk=run_id)))
