"""A site's address, however it was typed or pasted."""

import ipaddress

import httpx

from tablic.client.errors import SiteError


def site_address(typed: str) -> str:
    """Returns the scheme, host and port alone, so that any page's address will do."""
    text = typed.strip()
    try:
        url = httpx.URL(text if "://" in text else f"http://{text}")
        host = url.host
    except (httpx.InvalidURL, ValueError):
        url, host = httpx.URL(), ""
    if url.scheme not in ("http", "https") or not host or "%" in host or (url.port or 0) > 65535:
        raise SiteError(f"{typed!r:.80} is not a site's address, such as https://arena.example.org")
    scheme = url.scheme if "://" in text or _is_loopback(host) else "https"
    return f"{scheme}://{url.netloc.decode()}"


def is_exposed(address: str) -> bool:
    """Tells whether a token would cross a network unencrypted."""
    url = httpx.URL(address)
    return url.scheme == "http" and not _is_loopback(url.host)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
