from typing import Any

from django import forms
from django.db.models import Case, When
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Bot


class _BotChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Bot) -> str:
        return f"{obj.name} ({obj.shown_owner})"


class OpponentsForm(forms.Form):
    """A field for each other side: your bots and the house's. Any other is met from its own page."""

    def __init__(self, bot: Bot, user: User, *args: Any) -> None:
        super().__init__(*args)
        competing = Bot.objects.competing().filter(league=bot.league)
        offered = (competing.owned_by(user) | competing.filter(owner=None)).select_related("owner")
        offered = offered.order_by(Case(When(pk=bot.pk, then=1), default=0), "-id")
        for side in range(1, bot.league.seating.sides):
            self.fields[f"opponent{side}"] = _BotChoice(offered, label=_("Against"), empty_label=None)
