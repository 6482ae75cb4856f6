"""Tells a league's organisers of the webhooks that the site has switched off."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.leagues.attention import Concern
from arena.leagues.models import League
from arena.translation.phrases import say
from arena.webhooks import phrases


def concerns(league: League, user: User) -> Iterator[Concern]:
    for webhook in league.webhooks.filter(is_enabled=False) if league.is_organised_by(user) else ():
        if webhook.why_disabled:
            text = say(phrases.WEBHOOK_DISABLED(name=str(webhook), why=webhook.why_disabled))
            yield Concern(text, webhook.get_absolute_url(), _("See its messages"), is_urgent=True)
