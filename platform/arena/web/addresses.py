"""A page's whole address, for sharing it as a link or as a QR code."""

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString


def site_address(request: HttpRequest) -> str:
    """Returns the site's address for use elsewhere, with no slash at the end."""
    return settings.SITE_URL or request.build_absolute_uri("/").removesuffix("/")


def whole_address(request: HttpRequest, path: str) -> str:
    return site_address(request) + path


def qr_code(address: str) -> SafeString:
    return SafeString(segno.make_qr(address).svg_inline(omitsize=True, border=2, light="#fff"))
