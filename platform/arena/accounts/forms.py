from django import forms


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", max_length=60, required=False)
