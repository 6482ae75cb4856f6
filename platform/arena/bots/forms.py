from django import forms

from arena.bots.models import LONGEST_NAME
from arena.leagues.models import League


class UploadForm(forms.Form):
    name = forms.CharField(max_length=LONGEST_NAME, help_text="Use the same name again for a new version.")
    league = forms.ModelChoiceField(League.objects.all(), to_field_name="slug", empty_label=None)
    file = forms.FileField(
        allow_empty_file=True, help_text="One source file, or a zip or tar of the bot's folder."
    )
