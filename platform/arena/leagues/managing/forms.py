from django import forms
from django.utils.translation import gettext_lazy as _

MAX_WEEKS = 520


class CopyForm(forms.Form):
    name = forms.CharField(label=_("The new league's name"), max_length=60)
    weeks = forms.IntegerField(
        label=_("Weeks to shift the dates by"),
        min_value=0,
        max_value=MAX_WEEKS,
        initial=52,
        help_text=_("Each date keeps its weekday and its time."),
    )
