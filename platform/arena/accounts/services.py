"""Creating accounts, API tokens and the first organiser."""

import hashlib
import secrets
from collections.abc import Callable
from datetime import datetime

from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from arena.accounts.models import DELETED_PREFIX, SetupLink, Token, User
from arena.web.hooks import Hook
from arena.web.refusal import Refusal, TooMany

MAX_TOKENS = 20
UPLOADABLE_BOTS: Hook[Callable[[User], dict[int, str]]] = Hook()
"""Names, by id, the bots that a person's token can be limited to."""


@transaction.atomic
def add_user(name: str, *, organiser: bool = False) -> User:
    """Creates an account with no password. Until one is set, it can be used only with an API token."""
    name = User.normalize_username(name)
    try:
        User._meta.get_field("username").clean(name, None)
        get_adapter().clean_username(name)
    except ValidationError as error:
        raise Refusal(
            gettext("Can't use the name %(name)s. %(why)s")
            % {"name": f"{name!r:.60}", "why": error.messages[0]}
        ) from None
    return User.objects.create_user(name, is_organiser=organiser)


def lock_user(user: User) -> None:
    """Locks an account until the transaction ends, so that two requests can't both pass a quota check.

    Raises Refusal if the account was deleted while this request waited.
    """
    locked = User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if not locked.is_active and locked.username.startswith(DELETED_PREFIX):
        raise Refusal(gettext("This account has been deleted."))


def uploadable_bots(user: User) -> dict[int, str]:
    return {bot_id: name for bots_of in UPLOADABLE_BOTS for bot_id, name in bots_of(user).items()}


@transaction.atomic
def issue_token(
    user: User, name: str = "", bot: int | None = None, expires_at: datetime | None = None
) -> tuple[Token, str]:
    """Creates an API token. Returns its row, and the secret, which is shown once and not stored."""
    lock_user(user)
    if user.tokens.count() >= MAX_TOKENS:
        raise TooMany(
            gettext("You have %(most)s tokens, the limit. Revoke one first.") % {"most": MAX_TOKENS}
        )
    if bot is not None and bot not in uploadable_bots(user):
        raise Refusal(gettext("Choose a bot of yours or your team's."), "bot")
    if expires_at is not None and expires_at <= timezone.now():
        raise Refusal(gettext("A new token must expire in the future."), "expires_at")
    secret = secrets.token_hex(20)
    return user.tokens.create(name=name, digest=_digest(secret), bot=bot, expires_at=expires_at), secret


def require_own_password(user: User) -> None:
    if user.depends_on_sso:
        text = gettext("This account signs in with %(provider)s, and has no password here.")
        raise PermissionDenied(text % {"provider": settings.SSO_NAME})


def find_token(secret: str) -> Token | None:
    return Token.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()


def token_owner(secret: str) -> User | None:
    """Returns the person for whom a token may do everything: none, if it is limited or has expired."""
    token = find_token(secret)
    return token.user if token and token.bot is None and not token.has_expired else None


def new_setup_path(*, keep_earlier: bool = False) -> str | None:
    """Returns the path of a one-time link that creates the first organiser, or None if there is one."""
    secret = secrets.token_urlsafe(24)
    with transaction.atomic():
        if not keep_earlier:
            SetupLink.objects.all().delete()
        if _has_organiser():
            return None
        SetupLink.objects.create(digest=_digest(secret))
    return reverse("setup", "arena.accounts.urls", [secret])  # all the routes would load every view


def open_setup_links(secret: str) -> QuerySet[SetupLink]:
    return SetupLink.objects.none() if _has_organiser() else SetupLink.objects.filter(digest=_digest(secret))


@transaction.atomic
def make_first_organiser(secret: str, sign_up: Callable[[], User]) -> User:
    if not (open_setup_links(secret).exists() and SetupLink.objects.all().delete()[0]):
        raise Refusal(gettext("This link has just been used."))
    user = sign_up()
    user.is_organiser = user.is_staff = True  # whoever started the site is its operator too
    user.save(update_fields=["is_organiser", "is_staff"])
    return user


def _has_organiser() -> bool:
    return User.objects.filter(is_organiser=True).exists()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
