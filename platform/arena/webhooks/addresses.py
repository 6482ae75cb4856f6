"""Which addresses a webhook may have. This resolves no name: `sending.py` checks what it connects to."""

import contextlib
import ipaddress
from urllib.parse import SplitResult, urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import DomainNameValidator
from django.utils.translation import gettext as _

from arena.web.refusal import Refusal

MAX_URL_LENGTH = 1000

_CHATS = {"discord.com": "discord", "discordapp.com": "discord", "slack.com": "slack"}


def check_address(url: str) -> None:
    """Refuses an address that is malformed, is not encrypted, or is plainly in a private network."""
    parts = _split(url)
    if parts is None:
        raise Refusal(_("Paste the whole address. It starts with https:// and holds no password."), "url")
    if is_listed(url):
        return
    if not _may_be_public(parts.hostname or ""):
        raise Refusal(
            _("That address is in a private network. Only the site's operator can allow it."), "url"
        )
    if parts.scheme != "https":
        raise Refusal(_("The address must start with https://, so that messages are encrypted."), "url")


def is_listed(url: str) -> bool:
    """Says whether the operator lets webhooks reach this host, wherever it is."""
    host = urlsplit(url).hostname
    return any(host == each.strip("[]").lower() for each in settings.WEBHOOK_HOSTS)


def format_for(url: str) -> str:
    """Guesses the format that the receiver at this address takes."""
    return _CHATS.get(shown_host(url), "json") if _split(url) else "json"


def shown_host(url: str) -> str:
    """Returns the end of an address's host. Some services put the secret in a subdomain."""
    host = urlsplit(url).hostname or ""
    return host if _as_ip(host) else ".".join(host.split(".")[-2:])


def _split(url: str) -> SplitResult | None:
    # Parsers disagree on where the host ends if there is a backslash or a user's name.
    if len(url) > MAX_URL_LENGTH or not url.isprintable() or " " in url or "\\" in url:
        return None
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and "@" not in parts.netloc
        ):
            return parts
    return None


def _may_be_public(host: str) -> bool:
    if address := _as_ip(host):
        address = getattr(address, "ipv4_mapped", None) or address
        return address.is_global and not address.is_multicast
    try:
        DomainNameValidator()(host)
    except ValidationError:
        return False
    return host.rstrip(".").rpartition(".")[2] not in ("localhost", "local", "internal")


def _as_ip(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
