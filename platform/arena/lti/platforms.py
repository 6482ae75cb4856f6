"""Registers platforms, by the operator's one-time address or by hand."""

import hashlib
import secrets

from django.core.cache import cache
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from arena.leagues.locking import lock_rows
from arena.leagues.models import League
from arena.lti.courses import lock_platform
from arena.lti.forms import PlatformForm
from arena.lti.models import Platform, RoleLimit
from arena.lti.protocol.http import PlatformError
from arena.lti.protocol.keys import signing_key
from arena.lti.protocol.registering import SiteAddresses, register
from arena.web.addresses import whole_address
from arena.web.refusal import Refusal

_REGISTRATION_SECONDS = 7 * 24 * 3600


def site_addresses(request: HttpRequest) -> SiteAddresses:
    routes = ("lti-login", "lti-launch", "lti-keys", "site-logo")
    return SiteAddresses(*(whole_address(request, reverse(route)) for route in routes))


def new_registration_secret() -> str:
    """Makes the secret of an address that registers one platform, within a week."""
    signing_key()
    secret = secrets.token_urlsafe(24)
    cache.set(_key(secret), True, _REGISTRATION_SECONDS)
    return secret


def is_unused(secret: str) -> bool:
    return bool(cache.get(_key(secret)))


def _key(secret: str) -> str:
    return f"lti-registration-{hashlib.sha256(secret.encode()).hexdigest()}"


def register_by_address(secret: str, site: SiteAddresses, configuration_url: str, token: str) -> Platform:
    """Registers the platform that has opened a one-time address. If that fails, the address still works."""
    if not (is_unused(secret) and cache.delete(_key(secret))):
        raise Refusal(_("This address has been used, or has expired. Ask the site's operator for a new one."))
    try:
        return save_platform(PlatformForm(register(site, configuration_url, token)))
    except (PlatformError, Refusal) as error:
        cache.set(_key(secret), True, _REGISTRATION_SECONDS)
        raise Refusal(str(error)) from error


def save_platform(form: PlatformForm) -> Platform:
    if not form.is_valid():
        raise Refusal(" ".join(str(each) for errors in form.errors.values() for each in errors))
    signing_key()
    try:
        with transaction.atomic():
            platform: Platform = form.save()
    except IntegrityError:
        raise Refusal(_("A platform with this issuer and client id is registered already.")) from None
    return platform


@transaction.atomic
def remove_platform(platform: Platform) -> None:
    """Deletes a registration, with its courses and its ways into accounts."""
    lock_platform(platform.pk)
    connected = Q(pk__in=platform.connected_courses.values("league"))
    limited = Q(pk__in=RoleLimit.objects.filter(platform=platform).values("league"))
    lock_rows(League.objects.filter(connected | limited))
    platform.delete()
