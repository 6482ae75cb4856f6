import io

from PIL import Image


def picture(size=(40, 40), kind="PNG", mode="RGB", colour="red", **options):
    saved = io.BytesIO()
    Image.new(mode, size, colour).save(saved, kind, **options)
    return saved.getvalue()
