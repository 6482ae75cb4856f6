"""Makes a logo from an organiser's picture. Only its pixels are kept."""

import io
import re
import warnings

from django.core.files import File
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from arena.web.refusal import Refusal
from bots_sandbox.limits import MIB

MAX_LOGO_MIB, MAX_SIDE_PIXELS, LOGO_SIDE = 5, 4096, 320
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
MAX_JPEG_SCANS = 50
"""Each scan decodes the whole picture, however few bytes it has. An ordinary file has up to 18."""
_JPEG_SCAN = re.compile(rb"\xff\xda\x00[\x08\x0a\x0c\x0e]")


def logo_from(file: "File[bytes]") -> bytes:
    """Returns a PNG that fits a square of LOGO_SIDE. Raises Refusal."""
    if file.size > MAX_LOGO_MIB * MIB:
        raise Refusal(_("A logo's file may have %(most)s MiB at most.") % {"most": MAX_LOGO_MIB}, "logo")
    content = file.read()
    if content.startswith(b"\xff\xd8") and len(_JPEG_SCAN.findall(content)) > MAX_JPEG_SCANS:
        raise Refusal(_("That JPEG has too many layers of detail. Save it again, or as a PNG."), "logo")
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd metadata, and of sizes that we refuse anyway
            small = _shrunk(Image.open(io.BytesIO(content), formats=_FORMATS))
    except Image.DecompressionBombError:
        raise _too_large() from None
    except (OSError, SyntaxError, ValueError, EOFError):
        raise Refusal(_("That is not a whole PNG, JPEG, WebP or GIF picture."), "logo") from None
    saved = io.BytesIO()
    Image.frombytes("RGBA", small.size, small.tobytes()).save(saved, "PNG", optimize=True)
    return saved.getvalue()


def _shrunk(picture: Image.Image) -> Image.Image:
    if max(picture.size) > MAX_SIDE_PIXELS:  # known from the header, before any pixel is decoded
        raise _too_large()
    picture.draft(None, (2 * LOGO_SIDE, 2 * LOGO_SIDE))
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode == "I;16":  # `convert` would cut its shades off at 255
        picture = picture.point(lambda shade: shade / 257)
    picture = picture.convert("RGBA")
    picture.thumbnail((LOGO_SIDE, LOGO_SIDE))
    return picture


def _too_large() -> Refusal:
    return Refusal(
        _("A logo may be %(most)s pixels wide and high at most.") % {"most": MAX_SIDE_PIXELS}, "logo"
    )
