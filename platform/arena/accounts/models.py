import unicodedata
from datetime import datetime, timedelta
from typing import Any, ClassVar

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext, gettext_lazy

DELETED_PREFIX = "deleted-"
"""A deleted account is renamed to this prefix and its id."""
SSO_LAPSE = timedelta(days=7)
"""How long a single sign-on stays valid, on a site that has no other way to sign in."""


def validate_username(name: str) -> None:
    """Checks a username. Unlike Django's validator, it allows the combining marks that many scripts need."""
    if not name.strip(".") or not all(
        unicodedata.category(each)[0] in "LMN" or each in "@.+-_" for each in name
    ):
        raise ValidationError(gettext("A name holds letters of any script, digits and @ . + - _ only."))


def folded(name: str) -> str:
    """Returns a name case-folded, in any script. SQLite can fold only ASCII."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


class Users(UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        """Finds an account by name, ignoring case.

        An exact match wins, because some old accounts differ only in case.
        """
        name = User.normalize_username(username or "")
        return self.filter(username=name).first() or self.get(folded_name=folded(name))


class User(AbstractUser):
    username = models.CharField(
        max_length=150,
        unique=True,
        validators=[validate_username],
        error_messages={"unique": gettext_lazy("A user with that name already exists.")},
    )
    is_organiser = models.BooleanField(
        default=False, help_text="May create leagues, and organises the default ones."
    )

    folded_name = models.TextField(  # noqa: DJ001 - only nulls may repeat
        null=True, unique=True, editable=False, help_text="Null if an older account folded to the same."
    )

    mail_failure = models.TextField(
        blank=True, help_text="Why the last notice mailed to them did not arrive."
    )

    is_sample = models.BooleanField(
        default=False,
        help_text="A rehearsal's made-up student. It is never active, so nobody signs in as it.",
    )

    objects: ClassVar[Users] = Users()

    class Meta(AbstractUser.Meta):
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(is_sample=True, is_active=True), name="a_sample_is_never_active"
            )
        ]

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding or self.folded_name:
            self.folded_name = folded(self.username)
        super().save(*args, **kwargs)

    def check_password(self, raw_password: str | None) -> bool:
        return super().check_password(raw_password) and not self.depends_on_sso

    def has_usable_password(self) -> bool:
        return super().has_usable_password() and not self.depends_on_sso

    @property
    def depends_on_sso(self) -> bool:
        """Whether they can sign in only through the identity provider, which can then also revoke access."""
        return self._last_sso_sign_in() is not None

    @property
    def has_lapsed(self) -> bool:
        """Whether their single sign-on has expired, which suspends their sessions and tokens."""
        last = self._last_sso_sign_in()
        return last is not None and last < timezone.now() - SSO_LAPSE

    def _last_sso_sign_in(self) -> datetime | None:
        if settings.SIGN_UP != "sso" or self.pk is None:
            return None
        sign_ins = apps.get_model("socialaccount", "SocialAccount").objects.filter(user=self)
        last: datetime | None = sign_ins.aggregate(last=models.Max("last_login"))["last"]
        return last

    @cached_property
    def known_roles(self) -> dict[str, Any]:
        """Where higher apps keep what they have read of the user's roles. It lasts for one request."""
        return {}

    def forget_roles(self) -> None:
        self.known_roles.clear()


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60, blank=True, help_text="What it is for.")
    digest = models.CharField(
        max_length=64, unique=True, help_text="The token itself is shown once and not kept."
    )
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True, help_text="Null if it never does.")
    bot = models.PositiveBigIntegerField(
        null=True, blank=True, help_text="The id of the one bot that it may upload. Null if it may do all."
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"a token of {self.user}"

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class SetupLink(models.Model):
    """Lets whoever started the site make its first organiser."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return "the set-up link"


class Attempts(models.Model):
    """The count of recent attempts at one action, for rate limits."""

    key = models.CharField(max_length=100, primary_key=True, help_text="What was tried, and by whom.")
    count = models.PositiveIntegerField(default=0)
    until = models.DateTimeField(help_text="When the count starts again.")

    def __str__(self) -> str:
        return self.key
