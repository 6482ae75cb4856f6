from collections.abc import Sequence
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_lazy, ngettext, pgettext_lazy

from arena.accounts.models import User
from arena.bots.models import Bot
from arena.leagues.models import League
from arena.play.access import playable_bots
from arena.play.models import HumanGame
from tablic.seating import Seating

SEATINGS = {"2": Seating(2), "3": Seating(3), "4": Seating(4), "pairs": Seating(4, teams=True)}
BOT_FIELDS = ("bot1", "bot2", "bot3")
_MAX_LISTED = 200
_USUAL_OPPONENT = "careful"


class NewGameForm(forms.Form):
    """The form for a new game.

    It lists the house bots, the user's own and the newest others. Any other bot can be chosen from its own
    page.
    """

    seating = forms.ChoiceField(
        label=gettext_lazy("Players at the table"),
        choices=[("2", "2"), ("3", "3"), ("4", "4"), ("pairs", gettext_lazy("4, in pairs"))],
        widget=forms.RadioSelect,
    )
    bot1 = forms.ModelChoiceField(Bot.objects.none(), label=gettext_lazy("Opponent"))
    bot2 = forms.ModelChoiceField(Bot.objects.none(), label=gettext_lazy("Opponent"), required=False)
    bot3 = forms.ModelChoiceField(Bot.objects.none(), label=gettext_lazy("Opponent"), required=False)
    target = forms.TypedChoiceField(label=gettext_lazy("Length of the game"), coerce=int)
    seat = forms.TypedChoiceField(
        label=gettext_lazy("Your turn comes"),
        coerce=int,
        choices=[
            (0, pgettext_lazy("your turn comes", "first")),
            (1, pgettext_lazy("your turn comes", "second")),
            (2, pgettext_lazy("your turn comes", "third")),
            (3, pgettext_lazy("your turn comes", "fourth")),
        ],
    )

    def __init__(self, user: User | None, league: League, wanted: Sequence[Bot], data: Any = None) -> None:
        playable = playable_bots(user).filter(league=league)
        house = list(playable.filter(owner=None))
        usual = next((bot for bot in house if bot.name == _USUAL_OPPONENT), None)
        initial = {
            "seating": _name_of(league.seating),
            "target": league.target,
            "bot1": wanted[0] if wanted else usual,
        }
        super().__init__(data, initial=initial | {"bot2": usual, "bot3": usual}, label_suffix="")
        listed = _listed(playable, house, user, wanted)
        for name in BOT_FIELDS:
            field = self.fields[name]
            assert isinstance(field, forms.ModelChoiceField)
            field.queryset, field.widget.choices = playable, listed
        target = self.fields["target"]
        assert isinstance(target, forms.ChoiceField)
        target.choices = [(each, length(each)) for each in sorted({1, 21, 51, 101, league.target})]

    def start_like(self, human_game: HumanGame) -> None:
        bots = {
            name: version.bot_id for name, version in zip(BOT_FIELDS, human_game.bots.values(), strict=False)
        }
        terms = {
            "seating": _name_of(human_game.terms.seating),
            "target": human_game.target,
            "seat": human_game.seat,
        }
        self.initial = {**self.initial, **bots, **terms}

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            seating = SEATINGS[data["seating"]]
            data["bots"] = [data[name] for name in BOT_FIELDS[: seating.players - 1]]
            data["teams"] = seating.teams
            if None in data["bots"]:
                raise forms.ValidationError(gettext("Choose a bot for every other seat."))
            if data["seat"] >= seating.players:
                self.add_error("seat", gettext("This table has no such seat."))
        return data


def length(target: int) -> str:
    if target == 1:
        return gettext("One round")
    return ngettext("To %(count)s point", "To %(count)s points", target) % {"count": target}


def _name_of(seating: Seating) -> str:
    return next(name for name, each in SEATINGS.items() if each == seating)


def _listed(playable: QuerySet[Bot], house: list[Bot], user: User | None, wanted: Sequence[Bot]) -> list[Any]:
    uploaded = playable.exclude(owner=None).order_by("-id")
    own = list(uploaded.filter(pk__in=Bot.objects.owned_by(user))[:_MAX_LISTED]) if user else []
    others = {*uploaded[:_MAX_LISTED], *wanted} - {*own, *house}
    groups = {
        gettext("House bots"): [(bot.pk, f"{bot.name} – {bot.gloss}") for bot in house],
        gettext("Your own bots"): [(bot.pk, bot.name) for bot in own],
        gettext("Other people's bots"): [
            (bot.pk, f"{bot.name} ({bot.shown_owner})")
            for bot in sorted(others, key=lambda bot: bot.search_text)
        ],
    }
    return [(title, choices) for title, choices in groups.items() if choices]
