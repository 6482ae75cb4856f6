"""A page's whole address, for sharing it as a link or as a QR code."""

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString


def whole_address(request: HttpRequest, path: str) -> str:
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)


def qr_code(address: str) -> SafeString:
    return SafeString(segno.make_qr(address).svg_inline(omitsize=True, border=2, light="#fff"))
