from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from arena.accounts.authentication import signed_in
from arena.leagues.access import organised_league
from arena.leagues.views import league_page
from arena.web.addresses import site_address
from arena.web.confirming import confirmation
from arena.web.live import is_poll
from arena.web.pages import refusal_as_message
from arena.web.refusal import Refusal
from arena.webhooks import services
from arena.webhooks.forms import EditWebhookForm, NewWebhookForm
from arena.webhooks.models import TEST_EVENT, Webhook

_DELIVERIES_SHOWN = 30
_NEW_SECRET = "new_webhook_secret_%s"


@never_cache
@login_required
def webhooks_page(request: HttpRequest, slug: str) -> HttpResponse:
    user = signed_in(request)
    league = organised_league(user, slug)
    usual = {"events": [name for name, _label in services.event_choices()], "language": get_language()}
    form = NewWebhookForm(request.POST or None, initial=usual)
    if form.is_valid():
        try:
            webhook = services.add_webhook(user, league, form.cleaned_data, site_address(request))
        except Refusal as refusal:
            form.add_error(refusal.field, str(refusal))
        else:
            if not webhook.is_chat:
                request.session[_NEW_SECRET % webhook.pk] = True
            if "test" in request.POST:
                services.send_test(webhook)
            return redirect(webhook)
    rows = [(each, each.deliveries.exclude(tries=0).first()) for each in league.webhooks.all()]
    warning = services.privacy_warning(league)
    return league_page(request, "webhooks/list.html", league, form=form, rows=rows, warning=warning)


def _webhook(request: HttpRequest, slug: str, webhook_id: int) -> Webhook:
    return get_object_or_404(organised_league(signed_in(request), slug).webhooks, pk=webhook_id)


@never_cache
@login_required
def webhook_page(request: HttpRequest, slug: str, webhook_id: int) -> HttpResponse:
    webhook = _webhook(request, slug, webhook_id)
    stored = {"events": webhook.events, "language": webhook.language, "name": webhook.name}
    form = EditWebhookForm(request.POST or None, initial=stored)
    if form.is_valid():
        try:
            services.change_webhook(signed_in(request), webhook, form.cleaned_data)
        except Refusal as refusal:
            form.add_error(refusal.field, str(refusal))
        else:
            messages.success(request, _("Saved."))
            return redirect(webhook)
    labels = dict(services.event_choices()) | {TEST_EVENT: services.TEST.label}
    deliveries = list(webhook.deliveries.defer("body")[:_DELIVERIES_SHOWN])
    is_new = not is_poll(request) and request.session.pop(_NEW_SECRET % webhook.pk, False)
    return league_page(
        request,
        "webhooks/webhook.html",
        webhook.league,
        webhook=webhook,
        form=form,
        new_secret=webhook.secret if is_new else None,
        rows=[(each, labels.get(each.event, each.event)) for each in deliveries],
        seconds=2 if any(each.is_pending and not each.tries for each in deliveries) else 10,
        warning=services.privacy_warning(webhook.league),
    )


@require_POST
@login_required
def press(request: HttpRequest, slug: str, webhook_id: int) -> HttpResponse:
    user, webhook, act = signed_in(request), _webhook(request, slug, webhook_id), request.POST.get("act")
    if act == "delete":
        question = _("Delete the webhook %(name)s?") % {"name": webhook}
        effects = [_("Its address is forgotten, and messages that are still waiting are not sent.")]
        back = webhook.get_absolute_url()
        if page := confirmation(request, question, effects=effects, button=_("Delete"), back=back):
            return page
        services.delete_webhook(user, webhook)
        return redirect(reverse("webhooks", args=[slug]))
    if act not in ("test", "on", "off"):
        raise Http404
    with refusal_as_message(request):
        if act == "test":
            services.send_test(webhook)
        else:
            services.change_webhook(user, webhook, {"is_enabled": act == "on"})
    return redirect(webhook)
