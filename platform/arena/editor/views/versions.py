"""A version's note, and the changes between two versions."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arena.accounts.authentication import viewer
from arena.bots import access
from arena.bots.services import set_note
from arena.editor.differences import changes_between
from arena.storage.reading import DamagedFile
from arena.web.pages import refusal_as_message


@require_POST
@login_required
def note(request: HttpRequest, bot_id: int, number: int) -> HttpResponse:
    version = get_object_or_404(access.own_bot(viewer(request), bot_id).versions, number=number)
    with refusal_as_message(request):
        set_note(version, request.POST.get("note", ""))
    return redirect("source", bot_id, number)


def changes(request: HttpRequest, bot_id: int) -> HttpResponse:
    """Shows the changes from version `old` to `new`. By default they are the latest two."""
    bot = access.visible_bot(viewer(request), bot_id)
    access.require_source(viewer(request), bot)
    versions = {
        str(each.number): each
        for each in bot.versions.order_by("-number").only("bot", "number", "note", "source")
    }
    try:
        new = versions[request.GET.get("new") or next(iter(versions))]
        before = next((each for each in versions.values() if each.number < new.number), new)
        old = versions[request.GET.get("old") or str(before.number)]
    except KeyError:
        raise Http404 from None
    context: dict[str, object] = {"bot": bot, "old": old, "new": new, "versions": versions.values()}
    try:
        context["changes"] = changes_between(old, new)
    except DamagedFile as damage:
        context["damage"] = damage
    return render(request, "editor/changes.html", context)
