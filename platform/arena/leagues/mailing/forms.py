from collections.abc import Iterator
from typing import Any

from django import forms
from django.conf import settings
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from arena.leagues.mailing.choices import listed_kinds
from arena.leagues.models import NoticeChoices
from arena.leagues.notices import NoticeKind
from arena.web.forms import SavesOnlyChanges


class NoticeChoicesForm(SavesOnlyChanges, forms.Form):
    """A box for each kind of news on the site and, where the site sends mail, one for each kind by mail."""

    def __init__(self, choices: NoticeChoices, data: QueryDict | None) -> None:
        super().__init__(data)
        for kind in listed_kinds():
            if kind.is_news:
                self._add_box(f"shown-{kind.name}", _("On the site"), kind.name not in choices.muted)
            if settings.SENDS_EMAIL:
                label = _("In the daily digest") if kind.is_news else _("By e-mail")
                self._add_box(f"mailed-{kind.name}", label, kind.name not in choices.unmailed)
        if settings.SENDS_EMAIL:
            self._add_box("digest_only", _("Put all my mail into the daily digest"), choices.digest_only)
            self.fields["digest_only"].help_text = _("You may then hear of a moved deadline a day late.")

    def _add_box(self, name: str, label: Any, is_ticked: bool) -> None:
        self.fields[name] = forms.BooleanField(label=label, required=False, initial=is_ticked)

    def rows(self) -> Iterator[tuple[NoticeKind, list[forms.BoundField]]]:
        for kind in listed_kinds():
            names = (f"shown-{kind.name}", f"mailed-{kind.name}")
            if boxes := [self[name] for name in names if name in self.fields]:
                yield kind, boxes

    def switches(self, group: str) -> dict[str, bool]:
        """Returns the boxes of a group, `shown` or `mailed`, by the names of their kinds."""
        ticked = {name.partition("-"): value for name, value in self.cleaned_data.items()}
        return {kind: value for (prefix, _dash, kind), value in ticked.items() if prefix == group}
