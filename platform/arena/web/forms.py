from typing import Any

from django import forms
from django.forms.renderers import DjangoTemplates


class FormRenderer(DjangoTemplates):
    form_template_name = "web/form.html"


class SavesOnlyChanges(forms.BaseForm):
    """A form that saves only the fields that its user changed, and so keeps changes made elsewhere meanwhile.

    Each field is sent with the value that it was shown with. One that its user left alone is given today's
    `initial` instead, so build the form with today's values on a POST too.
    """

    def __getitem__(self, name: str) -> forms.BoundField:
        self.fields[name].show_hidden_initial = True
        return super().__getitem__(name)

    def full_clean(self) -> None:
        if self.is_bound and (left_alone := [each for each in self if self._was_left_alone(each)]):
            data: Any = self.data.copy()  # type: ignore[attr-defined]
            for each in left_alone:
                today = each.field.prepare_value(each.initial)
                for name in (each.html_name, each.html_initial_name):
                    data.setlist(name, _as_sent(each.field, today))
            self.data = data
        super().full_clean()

    def _was_left_alone(self, each: forms.BoundField) -> bool:
        is_from_a_page = any(name.startswith("initial-") for name in self.data)
        return is_from_a_page and not each._has_changed()  # type: ignore[attr-defined]


def _as_sent(field: forms.Field, value: Any) -> list[str]:
    """Returns what a browser would send for a field that holds this value."""
    if isinstance(field, forms.BooleanField):
        return ["True"] if value else []
    shown = field.widget.format_value(value)
    return shown if isinstance(shown, list) else [shown or ""]
