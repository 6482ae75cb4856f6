from typing import Any

from django import forms
from django.db.models import Case, When
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.matches.queueing import max_friendly_deals


class _BotChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Bot) -> str:
        return f"{obj.name} ({obj.shown_owner})"


class OpponentsForm(forms.Form):
    """Sets up an unrated match. The opponents on offer are the user's own bots and the house bots."""

    def __init__(self, bot: Bot, user: User, *args: Any) -> None:
        super().__init__(*args)
        competing = Bot.objects.competing().filter(league=bot.league)
        offered = (competing.owned_by(user) | competing.filter(owner=None)).select_related("owner")
        offered = offered.order_by(Case(When(pk=bot.pk, then=1), default=0), "-id")
        for side in range(1, bot.league.seating.sides):
            self.fields[f"opponent{side}"] = _BotChoice(offered, label=_("Against"), empty_label=None)
        seating = bot.league.seating
        self.fields["deals"] = forms.IntegerField(
            label=_("Deals"),
            help_text=_("Each is played once in every seating."),
            required=False,
            min_value=1,
            max_value=max_friendly_deals(bot.league),
            widget=forms.NumberInput({"placeholder": seating.default_deals}),
        )
        self.fields["seed"] = forms.CharField(
            label=_("The seed of a finished match"),
            help_text=_("Gives the same cards again. Leave it empty for new ones."),
            required=False,
            max_length=64,
        )

    @property
    def chosen(self) -> list[Bot]:
        return [value for value in self.cleaned_data.values() if isinstance(value, Bot)]
