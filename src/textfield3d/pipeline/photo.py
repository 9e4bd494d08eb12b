"""Pictures, as cameras and editors save them."""

import contextlib
import io
import math
import os
import re
import warnings
import zlib
from collections.abc import Callable
from functools import partial
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from textfield3d.errors import TextField3DError, reason

LONGEST_SIDE = 2048
MIN_SIDE = 16
MAX_MEGAPIXELS = 100

# Left to choose for itself, Pillow hands PostScript to Ghostscript. JPEG includes MPO.
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF", "JPEG2000", "PPM", "PSD", "QOI", "TGA")
_SAVE_AGAIN = "save it as JPEG or PNG"
_DAMAGED = "it is truncated or corrupt"
_TOO_LARGE = f"it has over {MAX_MEGAPIXELS} megapixels; save a smaller copy"
_SIGNATURES = {
    rb"\Z": "the file is empty",
    rb"\xff\xd8|\x89PNG|GIF8|RIFF....WEBP": _DAMAGED,
    rb"II[*+]\0|MM\0[*+]": f"{_DAMAGED}, or an unsupported kind of TIFF; {_SAVE_AGAIN}",
    rb"....ftypavi[fs]": f"{_DAMAGED}, or this Pillow cannot read AVIF; {_SAVE_AGAIN}",
    rb"....ftyp(hei|hev|mif1|msf1)": f"HEIC is not supported; {_SAVE_AGAIN}",
    rb"%PDF": f"PDF is not supported; {_SAVE_AGAIN}",
    rb"%!PS|\xc5\xd0\xd3\xc6": f"EPS is not supported; {_SAVE_AGAIN}",
    rb"(?!.*<html).*<svg": f"SVG is not supported; {_SAVE_AGAIN}",
}
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def read_photo(source: str | os.PathLike | bytes | IO[bytes] | Image.Image) -> Image.Image:
    """An upright 8-bit sRGB copy, at most `LONGEST_SIDE` long: RGBA if it has real transparency, and else RGB."""
    read: Callable[[], Image.Image]
    if isinstance(source, Image.Image):
        name, read = os.fsdecode(getattr(source, "filename", "") or "the image"), partial(_decoded, source)
    elif isinstance(source, str | os.PathLike):
        name, read = os.fsdecode(source), partial(_read_path, os.fsdecode(source))
    elif isinstance(source, bytes):
        name, read = "the image", partial(_read_file, io.BytesIO(source))
    elif hasattr(source, "read"):
        name, read = "the image", lambda: _read_file(io.BytesIO(source.read()))
    else:
        kind = type(source).__name__
        raise TextField3DError(f"the image must be bytes, a binary file, a path or a PIL image, not {kind}")
    if not name:
        raise TextField3DError("the image's path is empty")
    try:
        # Pillow warns about damaged metadata, and about sizes that are within our own limit.
        with warnings.catch_warnings(action="ignore"):
            return read()
    except Exception as error:  # Decoders raise anything from SyntaxError to struct.error.
        raise TextField3DError(f"cannot read {name if name.isprintable() else repr(name)}: {_cause(error)}") from error


def digest(photo: Image.Image) -> str:
    """Names a photo by its pixels, since its path would say more of its owner than of it."""
    return f"{photo.width}x{photo.height}-{zlib.crc32(photo.tobytes()):08x}"


def _cause(error: Exception) -> str:
    if isinstance(error, Image.DecompressionBombError):
        return _TOO_LARGE
    if isinstance(error, TextField3DError | MemoryError) or getattr(error, "filename", None):
        return reason(error)
    return f"{_DAMAGED} ({reason(error)})"


def _read_path(name: str) -> Image.Image:
    path = os.path.expanduser(name)
    if re.match(r"(https?|ftp|file):/|\w{2,}://|data:", name, re.IGNORECASE) and not os.path.exists(path):
        raise TextField3DError("it is a URL; download the picture and give its path")
    if os.path.isdir(path):
        raise TextField3DError("it is a folder, not a picture")
    with open(path, "rb") as file:
        return _read_file(file)


def _read_file(file: io.BufferedReader | io.BytesIO) -> Image.Image:
    start = file.getvalue()[: io.DEFAULT_BUFFER_SIZE] if isinstance(file, io.BytesIO) else file.peek()
    Image.init()
    try:
        image = Image.open(file, formats=[known for known in _FORMATS if known in Image.OPEN])
    except UnidentifiedImageError:
        causes = (cause for signature, cause in _SIGNATURES.items() if re.match(signature, start, re.DOTALL))
        raise TextField3DError(next(causes, f"it is not a picture in a known format; {_SAVE_AGAIN}")) from None
    return _decoded(image, draft=True)


def _decoded(image: Image.Image, draft: bool = False) -> Image.Image:
    """`draft` decodes a JPEG at a smaller size, which is quicker but changes `image`."""
    if image.format in ("EPS", "WMF"):
        raise TextField3DError(f"{image.format} is not supported; {_SAVE_AGAIN}")
    if image.width * image.height > MAX_MEGAPIXELS * 10**6:
        raise TextField3DError(_TOO_LARGE)
    if min(image.size) < MIN_SIDE:
        raise TextField3DError(f"it is only {image.width} x {image.height} pixels; each side needs {MIN_SIDE}")
    if draft:
        factor = _reduction(image)
        image.draft(None, (max(image.width // factor, 1), max(image.height // factor, 1)))
    try:
        image.load()  # This turns a TIFF upright and drops its tag, so the orientation is read afterwards.
    except AssertionError:
        raise TextField3DError("it was closed before its pixels were loaded") from None

    colour, alpha = _colour_and_alpha(image)
    photo = _in_srgb(colour, image.info.get("icc_profile"))
    if alpha is not None and np.asarray(alpha).min() < 250:
        photo.putalpha(alpha)
        photo.paste((255, 255, 255, 0), mask=alpha.point(lambda opacity: 255 * (opacity == 0)))
    with contextlib.suppress(Exception):  # Viewers ignore damaged EXIF too.
        photo = photo.transpose(_UPRIGHT[image.getexif()[ExifTags.Base.Orientation]])
    photo.info = {}
    _refuse_blank(photo)
    return photo


def _reduction(image: Image.Image) -> int:
    return math.ceil(max(image.size) / LONGEST_SIDE)


def _colour_and_alpha(image: Image.Image) -> tuple[Image.Image, Image.Image | None]:
    """Reduced 8-bit copies. The colour stays grey or CMYK if it was, as its profile expects."""
    if image.mode[0] in "IF":
        image = _eight_bit(image)
    elif image.mode == "La":
        image = image.convert("LA")
    mode = "CMYK" if image.mode == "CMYK" else "L" if image.mode in ("1", "L", "LA") else "RGB"
    full_mode = mode + "A" if image.has_transparency_data else mode
    image = (image if image.mode == full_mode else image.convert(full_mode)).reduce(_reduction(image))
    return (image, None) if full_mode == mode else (image.convert(mode), image.getchannel("A"))


def _eight_bit(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep greys instead of scaling them."""
    values = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0, neginf=0)
    peak = float(values.max())
    # These modes do not say what white is, and a float's highlights may overshoot it.
    overshoot = 4 if image.mode == "F" else 1
    white = next((white for white in (1, 255, 65535) if peak <= overshoot * white), peak)
    grey = Image.fromarray((values * (255 / white) + 0.5).clip(0, 255).astype(np.uint8))
    if "transparency" in image.info:
        grey.putalpha(Image.fromarray(values != image.info["transparency"]))
    return grey


def _in_srgb(colour: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        with contextlib.suppress(ImageCms.PyCMSError, OSError):  # Viewers ignore a damaged or mismatched profile too.
            embedded = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            if not ImageCms.getProfileDescription(embedded).startswith(("sRGB IEC", "sRGB built-in")):
                return ImageCms.buildTransform(embedded, ImageCms.createProfile("sRGB"), colour.mode, "RGB").apply(
                    colour
                )
    return colour if colour.mode == "RGB" else colour.convert("RGB")


def _refuse_blank(photo: Image.Image) -> None:
    if photo.mode == "RGBA" and np.asarray(photo.getchannel("A")).max() < 8:
        raise TextField3DError("it is blank (fully transparent)")
    # Averaging blocks of up to 4 x 4 pixels quietens noise and still keeps a tiny object.
    block = min(max(min(photo.size) // 64, 1), 4)
    whole_blocks = (0, 0, photo.width // block * block, photo.height // block * block)
    pixels = np.asarray(photo.reduce(block, whole_blocks), np.int16)
    sample = pixels[::3, ::3].reshape(-1, pixels.shape[2])
    grain = np.abs(np.diff(sample, axis=0)).mean()
    if np.abs(pixels - np.median(sample, axis=0).astype(np.int16)).max() <= min(3 + 6 * grain, 32):
        raise TextField3DError("it is blank (all one colour)")
