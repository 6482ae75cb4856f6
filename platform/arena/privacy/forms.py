from typing import Any

from django import forms
from django.utils.translation import gettext, gettext_lazy

from arena.accounts.models import User


class DeletionForm(forms.Form):
    """Asks for the password, or for the name of an account that has none."""

    proof = forms.CharField(label=gettext_lazy("Type your name to confirm"), strip=False)

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self._user = user
        if user.has_usable_password():
            self.fields["proof"].label = gettext("Type your password to confirm")
            self.fields["proof"].widget = forms.PasswordInput({"autocomplete": "current-password"})

    def clean_proof(self) -> None:
        proof = self.cleaned_data["proof"]
        if self._user.has_usable_password():
            if not self._user.check_password(proof):
                raise forms.ValidationError(gettext("That is not your password."))
        elif User.normalize_username(proof.strip()) != self._user.username:
            raise forms.ValidationError(gettext("That is not your name."))
