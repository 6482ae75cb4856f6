"""The site's signing key, and a platform's registration as the library takes it."""

from typing import Any

from django.utils import timezone
from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration

from arena.lti.models import Platform, SigningKey

_KEY_BITS = 2048
_ONLY_ROW = 1


def signing_key() -> SigningKey:
    """Returns the key, and makes it on the first call."""
    key = SigningKey.objects.first()
    return key or SigningKey.objects.get_or_create(pk=_ONLY_ROW, defaults=_new_key())[0]


def replace_signing_key() -> None:
    """Replaces the key at once. Platforms fetch the new one by themselves, and grades wait for that."""
    SigningKey.objects.update_or_create(pk=_ONLY_ROW, defaults=_new_key())


def _new_key() -> dict[str, Any]:
    private_pem, public_pem = generate_key_pair(_KEY_BITS)
    return {"private_pem": private_pem, "public_pem": public_pem, "created_at": timezone.now()}


def public_keys(key: SigningKey) -> dict[str, Any]:
    return {"keys": [Registration.get_jwk(key.public_pem)]}


def registration_of(platform: Platform) -> Registration:
    key = signing_key()
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_login_url(platform.login_url)
        .set_auth_token_url(platform.token_url)
        .set_key_set_url(platform.keys_url)
        .set_tool_private_key(key.private_pem)
        .set_tool_public_key(key.public_pem)
    )
