from typing import Any

from allauth.account import forms as allauth
from allauth.account.models import EmailAddress
from django import forms
from django.utils.translation import gettext, gettext_lazy

from arena.accounts.models import User


class TokenForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("What is it for?"), max_length=60, required=False)


class ResetPasswordForm(allauth.ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        """A mistyped address that nobody has confirmed must not hand the account to a stranger."""
        email = str(super().clean_email())
        confirmed = EmailAddress.objects.filter(email__iexact=email, verified=True, user__is_active=True)
        self.users = [address.user for address in confirmed]
        return email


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
