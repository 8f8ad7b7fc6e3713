"""The club's own picture of its map, made small enough to mail."""

import base64
import warnings
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from pbm.club.text_files import read_bytes
from pbm.engine.board import MAP_FILE
from pbm.engine.notes import CommandError, Fault, note
from pbm.engine.setup import Row

if TYPE_CHECKING:
    from PIL.Image import Image

# A mail carries the picture twice, in the PDF and in its text, and must stay under 1 MB.
_MOST_BYTES = 200_000
_LONGEST_SIDE = 2400
_QUALITY = 65
_MOST_MEGAPIXELS = 85
# Places that all lie within this share of the picture's width and height were not measured on it.
_CORNER = 1 / 3


def read_map_picture(path: Path, label: str, rows: Sequence[Row], table_label: str) -> dict[str, Any]:
    """The fields of the renderer's `Picture`. The `rows` of the map's table give places in its pixels."""
    if not rows:
        raise CommandError(Fault(file=label, what=note("picture_needs_table", table=MAP_FILE)))
    picture = _open_image(read_bytes(_find_file(path), label), label)
    width, height = picture.size
    places = [(row["id"], float(row["x"]), float(row["y"])) for row in rows]
    size = {"picture": path.name, "width": width, "height": height}
    off = [row for row, (_, x, y) in zip(rows, places, strict=True) if not (0 <= x <= width and 0 <= y <= height)]
    if off:
        what = note("picture_place_outside", places=[row["id"] for row in off], **size)
        raise CommandError(Fault(file=table_label, row=off[0].number, what=what))
    for row, (_, x, y) in zip(rows, places, strict=True):
        # A spreadsheet that groups thousands saves 1250 as 1.250 or 1,250.
        if any(value < 10 and not value.is_integer() for value in (x, y)):
            raise CommandError(Fault(file=table_label, row=row.number, what=note("picture_place_fraction")))
    if all(x < width * _CORNER and y < height * _CORNER for _, x, y in places):
        raise CommandError(Fault(file=table_label, what=note("picture_places_in_corner", **size)))
    return {"jpeg": base64.b64encode(_small_jpeg(picture)).decode(), "size": (width, height), "places": places}


def _find_file(path: Path) -> Path:
    """The name may be saved in other capitals, or as macOS writes it: with each accent apart from its letter."""
    alike = (other for other in path.parent.iterdir() if normalize("NFC", other.name).lower() == path.name.lower())
    return path if path.is_file() else min(alike, default=path)


def _open_image(raw: bytes, label: str) -> "Image":
    """Upright as a viewer shows it, and on white where it is transparent."""
    from PIL import Image, ImageFile, ImageOps

    # Once imported, WeasyPrint has Pillow pass over a file that is cut short.
    lenient, ImageFile.LOAD_TRUNCATED_IMAGES = ImageFile.LOAD_TRUNCATED_IMAGES, False
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(BytesIO(raw), formats=("PNG", "JPEG"))
            if picture.width * picture.height > _MOST_MEGAPIXELS * 1e6:
                raise Image.DecompressionBombError
            upright = ImageOps.exif_transpose(picture)
    except Image.DecompressionBombError:
        raise CommandError(Fault(file=label, what=note("picture_too_large", most=_MOST_MEGAPIXELS))) from None
    except (OSError, SyntaxError, ValueError):
        raise CommandError(Fault(file=label, what=note("picture_unreadable"))) from None
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = lenient
    if upright.mode.startswith("I"):
        upright = upright.point(lambda grey: grey / 256).convert("L")
    if upright.has_transparency_data:
        upright = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA"))
    return upright.convert("RGB")


def _small_jpeg(picture: "Image") -> bytes:
    side = min(max(picture.size), _LONGEST_SIDE)
    while True:
        picture.thumbnail((side, side))
        saved = BytesIO()
        picture.save(saved, "JPEG", quality=_QUALITY, optimize=True)
        if saved.tell() <= _MOST_BYTES:
            return saved.getvalue()
        side = int(side * 0.85)
