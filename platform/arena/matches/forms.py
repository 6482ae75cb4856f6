from typing import Any

from django import forms

from arena.bots.models import Bot


class _BotChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Bot) -> str:
        return f"{obj.name} ({obj.owner_name})"


class OpponentsForm(forms.Form):
    """A field for each other side at the bot's table."""

    def __init__(self, bot: Bot, *args: Any) -> None:
        super().__init__(*args)
        ready = bot.league.bots.filter(active_version__isnull=False).select_related("owner")
        for side in range(1, bot.league.seating.sides):
            self.fields[f"opponent{side}"] = _BotChoice(ready, label="Opponent", empty_label=None)
