"""A bot's settings page, and its forms: name, description, team, source and retirement."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in, viewer
from arena.accounts.models import User
from arena.bots import access, services, teams
from arena.bots.models import Bot
from arena.web.confirming import confirmation
from arena.web.pages import refusal_as_message


@login_required
def settings_page(request: HttpRequest, bot_id: int) -> HttpResponse:
    user = signed_in(request)
    bot = access.visible_bot(user, bot_id)
    if not access.can_see_settings(user, bot):
        raise PermissionDenied(_("Only its owners can change this bot."))
    context = {
        "bot": bot,
        "owned": bot.is_owned_by(user),
        "organising": bot.league.is_organised_by(user),
        "removable": teams.removable_people(bot, user),
    }
    return render(request, "bots/settings.html", context)


def _settings_url(bot: Bot) -> str:
    return reverse("bot-settings", args=[bot.pk])


@require_POST
@login_required
def change(request: HttpRequest, bot_id: int) -> HttpResponse:
    bot = access.own_bot(viewer(request), bot_id)
    if request.POST.get("public") == "yes":
        question = _("Publish the source of %(bot)s?") % {"bot": bot}
        effects = [
            _("Anyone who can see this league can read every version."),
            _("You can make it private again, but not take back the copies that people have made."),
        ]
        back = _settings_url(bot)
        if page := confirmation(
            request, question, effects=effects, button=_("Publish the source"), back=back
        ):
            return page
    with refusal_as_message(request), services.changing(signed_in(request), bot):
        access.require_owner(viewer(request), bot)
        if "name" in request.POST:
            services.rename(bot, request.POST["name"])
        if "description" in request.POST:
            services.describe(bot, request.POST["description"])
        if "public" in request.POST:
            services.set_source_public(bot, request.POST["public"] == "yes")
        if "retired" in request.POST:
            services.set_retired(bot, request.POST["retired"] == "yes")
        messages.success(request, _("Saved."))
    return redirect(_settings_url(bot))


@login_required
def join_team(request: HttpRequest, secret: str) -> HttpResponse:
    bot = teams.team_invited_to(signed_in(request), secret)
    if request.method != "POST":
        return render(request, "bots/join_team.html", {"bot": bot})
    with refusal_as_message(request):
        teams.join_team(bot, signed_in(request))
    return redirect(bot)


@require_POST
@login_required
def remove_teammate(request: HttpRequest, bot_id: int, user_id: int) -> HttpResponse:
    bot = access.own_bot(viewer(request), bot_id)
    person = get_object_or_404(User, Q(pk=bot.owner_id) | Q(pk__in=bot.teammates.all()), pk=user_id)
    question = _("Take %(name)s out of the team of %(bot)s?") % {"name": person.username, "bot": bot}
    effects = [_("They can no longer see its source or change it, and the team's link changes.")]
    if person == bot.owner:
        effects.append(_("The bot passes to a teammate."))
    if page := confirmation(request, question, effects=effects, button=_("Remove"), back=_settings_url(bot)):
        return page
    with refusal_as_message(request):
        teams.remove_teammate(bot, user_id, signed_in(request))
    return redirect(bot if person == signed_in(request) else _settings_url(bot))
