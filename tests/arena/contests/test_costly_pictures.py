"""A picture that is within its size, and would still take long to decode."""

import io

import pytest
from django.core.files.base import ContentFile
from PIL import Image

from arena.contests.logos import MAX_JPEG_SCANS, logo_from
from arena.web.refusal import Refusal


def test_a_progressive_jpeg_is_taken_but_not_one_that_repeats_its_scans():
    file = io.BytesIO()
    Image.new("CMYK", (64, 64)).save(file, "JPEG", progressive=True)
    content = file.getvalue()
    assert logo_from(ContentFile(content)).startswith(b"\x89PNG")
    scan = content[content.rindex(b"\xff\xda") : -2]
    with pytest.raises(Refusal, match="too many layers"):
        logo_from(ContentFile(content[:-2] + scan * MAX_JPEG_SCANS + content[-2:]))
