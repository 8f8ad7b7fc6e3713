"""A PDF's first page as a picture, for mail clients show neither PDF nor SVG."""

from io import BytesIO

import pypdfium2
from PIL import ImageOps

# Three times a phone's width, so that it stays sharp when zoomed.
_WIDTH = 1200
_QUALITY = 64


def first_page(pdf: bytes) -> bytes:
    """A JPEG, without its blank margins."""
    with pypdfium2.PdfDocument(pdf) as document:
        page = document[0]
        picture = page.render(scale=_WIDTH / page.get_width(), rev_byteorder=True).to_pil()
        picture = picture.crop(ImageOps.invert(picture.convert("L")).getbbox())
    saved = BytesIO()
    picture.save(saved, "JPEG", quality=_QUALITY)
    return saved.getvalue()
