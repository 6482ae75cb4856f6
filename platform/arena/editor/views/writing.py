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
from arena.editor.marks import marks_in
from arena.editor.models import Draft, Run
from arena.editor.targets import USUAL_OPPONENT, EditorTarget, editor_target, languages_of, opponents_in
from arena.editor.words import editor_words
from arena.leagues.access import visible_league, visible_leagues
from arena.leagues.selectors import league_to_open
from arena.leagues.views import redirect_for_lack_of_a_league
from arena.replays.showing import site_words
from arena.storage.reading import DamagedFile
from arena.web.numbers import whole_number
from arena.web.refusal import Refusal, TooMany, Unavailable
from bots_sandbox import LANGUAGES
from tablic.viewer.cards import sprite

_MAX_REVISION = 10**9  # it must fit its column
_LISTED = 50


@login_required
def open_editor(request: HttpRequest) -> HttpResponse:
    """Redirects to the editor for a new bot, in the given league or the user's own.

    It opens the language of their latest draft.
    """
    user = signed_in(request)
    slug = request.GET.get("league")
    league = visible_league(user, slug) if slug else joined_leagues(user).last() or league_to_open(user)
    if league is None:
        return redirect_for_lack_of_a_league(request)
    if not (languages := languages_of(league)):
        raise Unavailable(_("The editor has none of this league's languages. Upload a file instead."))
    begun = Draft.objects.filter(user=user, league=league, language__in=languages).order_by("saved_at").last()
    return redirect(EditorTarget(user, league, language=begun.language if begun else languages[0]).path)


@never_cache  # a page from the browser's history would hold an old draft
@login_required
def editor(request: HttpRequest, **address: Any) -> HttpResponse:
    target = editor_target(signed_in(request), **address)
    draft, start = target.drafts.first(), request.GET.get("from")
    latest, version = target.latest_version(), None
    if draft and start is None:
        code = draft.code
    elif target.bot:
        version = latest if start is None else _numbered(target, start)
        assert version is not None
        code = code_of(version)
    else:
        code = starter_code(target.language)
    data = {
        "code": code,
        "revision": draft.revision if draft else 0,
        "isFresh": start is not None,
        "replacesDraft": bool(draft and draft.code != code),
        "path": target.path,
        "storageKey": f"draft {target.user.pk} {target.path}",
        "rejection": _rejection(version, code),
        "words": site_words() | editor_words(),
    }
    context = {
        "target": target,
        "data": data,
        "newer": latest if draft and latest and not version and latest.number > code["base"] else None,
        "opponents": opponents_in(target.league),
        "usual_opponent": USUAL_OPPONENT,
        "sprite": sprite(),
    }
    return render(request, "editor/editor.html", context | _open_menu(target))


def _numbered(target: EditorTarget, number: str) -> Version:
    if not target.bot:
        raise Http404
    return get_object_or_404(target.bot.versions, number=whole_number(number))


def _rejection(version: Version | None, code: Code) -> dict[str, Any] | None:
    if not (version and version.error):
        return None
    return {"problem": version.shown_error, "marks": marks_in(version.error, list(code["files"]))}


def _open_menu(target: EditorTarget) -> dict[str, Any]:
    return {
        "languages": [(name, LANGUAGES[name].title) for name in languages_of(target.league)],
        "versions": target.bot.versions.order_by("-number")[:_LISTED] if target.bot else [],
        "own_bots": visible_bots(target.user).owned_by(target.user).order_by("retired", "-pk")[:_LISTED],
    }


def _for_the_script(
    act: Callable[[HttpRequest, EditorTarget, Code], dict[str, Any]],
) -> Callable[..., HttpResponse]:
    """Makes a JSON view for the editor's script. It parses the target and the code, and reports refusals."""

    @require_POST
    @login_required
    @functools.wraps(act)
    def view(request: HttpRequest, **address: Any) -> HttpResponse:
        target = editor_target(signed_in(request), **address)
        try:
            return JsonResponse(act(request, target, checked_code(_read_json(request.POST.get("code", "")))))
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
def save(request: HttpRequest, target: EditorTarget, code: Code) -> dict[str, Any]:
    revision, writer = (
        whole_number(request.POST.get("revision"), _MAX_REVISION),
        request.POST.get("writer", ""),
    )
    if revision is None or not re.fullmatch("[0-9a-z]{1,40}", writer):
        raise Refusal(_("The editor sent something that the site can't read. Reload the page."))
    return {"revision": drafts.save_draft(target, code, revision, writer).revision}


@_for_the_script
def run(request: HttpRequest, target: EditorTarget, code: Code) -> dict[str, Any]:
    queued = runs.start_run(target, code, request.POST.get("opponent", ""), request.POST.get("seed", ""))
    return {"url": reverse("run", args=[queued.pk]), "seed": queued.seed}


@_for_the_script
def submit(request: HttpRequest, target: EditorTarget, code: Code) -> dict[str, Any]:
    done = drafts.submit(target, code, *(request.POST.get(name, "") for name in ("name", "note", "writer")))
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
