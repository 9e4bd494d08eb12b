"""PNG files and contact sheets."""

import struct
import textwrap
import unicodedata
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from zlib_ng import zlib_ng

_LABEL_HEIGHT = 32
_LESS_ROW_ABOVE, _KINDS = 2, {3: 2, 4: 6}  # PNG's numbers for a filter, and for RGB and RGBA


def encode_png(pixels: np.ndarray) -> bytes:
    """Of [H, W, 3 or 4] uint8. Pillow tries every filter on every row, and takes five times as long."""
    height, width, channels = pixels.shape
    rows, filtered = pixels.reshape(height, -1), np.empty((height, 1 + channels * width), np.uint8)
    filtered[:, 0], filtered[0, 1:] = _LESS_ROW_ABOVE, rows[0]
    np.subtract(rows[1:], rows[:-1], out=filtered[1:, 1:])
    header = struct.pack(">IIBBBBB", width, height, 8, _KINDS[channels], 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + zlib_ng.compress(filtered.data, 2), b"IEND"
    framed = (struct.pack(">I", len(one) - 4) + one + struct.pack(">I", zlib_ng.crc32(one)) for one in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def unaccented(text: str) -> str:
    """Pillow's own font draws a box for an accented letter."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def contact_sheet(pictures: Sequence[np.ndarray], labels: Sequence[str], columns: int) -> np.ndarray:
    """Equal-sized `pictures` [H, W, 3] in rows, each above its label."""
    height, width = pictures[0].shape[:2]
    columns = min(columns, len(pictures))
    sheet = Image.new("RGB", (columns * width, -(-len(pictures) // columns) * (height + _LABEL_HEIGHT)), "white")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(13)
    for index, (picture, label) in enumerate(zip(pictures, labels, strict=True)):
        left, top = index % columns * width, index // columns * (height + _LABEL_HEIGHT)
        sheet.paste(Image.fromarray(picture), (left, top))
        lines = textwrap.fill(unaccented(label), width // 7, max_lines=2, placeholder="...")
        draw.multiline_text((left + width // 2, top + height), lines, "#333", font, "ma", spacing=0, align="center")
    return np.asarray(sheet)
