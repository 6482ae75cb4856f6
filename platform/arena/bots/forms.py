from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from arena.accounts.models import User
from arena.bots.models import MAX_NAME_LENGTH
from arena.leagues.access import visible_leagues
from arena.leagues.forms import HouseBotsField
from arena.leagues.models import League
from arena.leagues.selectors import open_leagues
from arena.web.refusal import Refusal
from bots_sandbox import LANGUAGES

PASTED_SUFFIXES = {name: language.suffixes[0] for name, language in LANGUAGES.items() if language.suffixes}


class VersionForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        allow_empty_file=True,
        required=False,
        help_text=_("One source file, or a zip or tar of the bot's folder. You can drop it anywhere here."),
    )
    text = forms.CharField(
        label=_("Source"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 10, "spellcheck": "false"}),
    )
    language = forms.ChoiceField(
        label=_("Language"),
        choices=[(name, LANGUAGES[name].title) for name in PASTED_SUFFIXES],
        required=False,
    )
    held = forms.CharField(required=False, widget=forms.HiddenInput)
    entry = forms.CharField(required=False, strip=False, widget=forms.HiddenInput)


class UploadForm(VersionForm):
    name = forms.CharField(
        label=pgettext_lazy("of a thing", "Name"),
        max_length=MAX_NAME_LENGTH,
        help_text=_("Use the same name again for a new version."),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # An archived league that was asked for stays a choice: its refusal is better than another league.
        asked = str(self.data.get("league") or self.initial.get("league") or "")
        offered = Q(archived_at=None) | Q(slug=asked if asked.isprintable() else "")
        self.fields["league"] = forms.ModelChoiceField(
            visible_leagues(user).filter(offered), to_field_name="slug", empty_label=None, label=_("League")
        )
        self.fields["league"].initial = joined_leagues(user).last()


def joined_leagues(user: User) -> QuerySet[League]:
    """Lists the open leagues that a person is in without organising them, except the default ones."""
    taking_part = user.memberships.filter(is_organiser=False).values("league")
    return open_leagues(user).filter(pk__in=taking_part, is_default=False).order_by("pk")


def file_or_pasted(sent: Mapping[str, Any]) -> tuple[str, bytes]:
    """Returns the name and content of the uploaded file, or of the pasted source."""
    file, text = sent.get("file"), sent.get("text", "")
    if (file is None) != bool(text.strip()):
        raise Refusal(
            gettext("Send either a file or pasted source.")
            if file
            else gettext("No file was sent. Choose one, or paste the source."),
            "file",
        )
    if file is not None:
        return file.name, file.read()
    return f"bot{PASTED_SUFFIXES[sent.get('language') or 'python']}", text.encode()


class HouseBotsForm(forms.Form):
    house_bots = HouseBotsField()
    refuses_copies = forms.BooleanField(
        label=_("Refuse copies of house and reference bots"),
        required=False,
        help_text=_("Otherwise such copies play, and are marked for the staff."),
    )
