import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageDraw, ImageFilter, features

from textfield3d.errors import TextField3DError
from textfield3d.geometry.camera import SUBJECT_FILL
from textfield3d.pipeline.framing import find_object, framed
from textfield3d.pipeline.photo import read_photo

pytestmark = pytest.mark.filterwarnings("error")

SIZE = (640, 480)
BOX = (200, 120, 440, 320)


def drawing(background="white", box=BOX, size=SIZE):
    """A red back, a blue seat and a green leg, which together fill `box`."""
    picture = background.copy() if isinstance(background, Image.Image) else Image.new("RGB", size, background)
    corner, extent = np.array(box[:2] * 2), np.tile(np.subtract(box[2:], box[:2]), 2)
    parts = {(200, 40, 30): (0, 0, 0.3, 1), (30, 60, 190): (0.3, 0.4, 1, 0.6), (40, 150, 60): (0.8, 0.6, 1, 1)}
    for colour, part in parts.items():
        picture.paste(colour, (corner + extent * part).round().astype(int).tolist())
    return picture


def cut_out(hidden=(0, 0, 0), **options):
    return drawing(Image.new("RGBA", options.pop("size", SIZE), (*hidden, 0)), **options)


def noisy(picture, sigma):
    pixels = np.asarray(picture)
    return Image.fromarray(np.random.default_rng(0).normal(pixels, sigma).round().clip(0, 255).astype(np.uint8))


def texture(size=SIZE, detail=40):
    pixels = np.random.default_rng(0).integers(40, 220, (detail, detail, 3), np.uint8)
    return Image.fromarray(pixels).resize(size, Image.Resampling.BICUBIC)


def shaded(level):
    x, y = np.meshgrid(np.linspace(-1, 1, SIZE[0]), np.linspace(-1, 1, SIZE[1]))
    return Image.fromarray(level(x, y).astype(np.uint8)).convert("RGB")


def encoded(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def png(size, depth, colour_type, rows=b"", **extra):
    """Pillow writes neither 16-bit colour nor a header without its pixels."""
    header = struct.pack(">IIBBBBB", *size, depth, colour_type, 0, 0, 0)
    chunks = {"IHDR": header, **extra, "IDAT": zlib.compress(rows), "IEND": b""}
    bodies = [name.encode() + data for name, data in chunks.items()]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body)) for body in bodies
    )


def deep_png(picture, **extra):
    rows = b"".join(b"\0" + (row * 257).astype(">u2").tobytes() for row in np.asarray(picture, int))
    return png(picture.size, 16, {"RGB": 2, "RGBA": 6}[picture.mode], rows, **extra)


def deep_grey(scale, dtype):
    return Image.fromarray((np.asarray(drawing().convert("L"), float) * scale).astype(dtype))


def palette(picture):
    return picture.quantize(8)


def square(source):
    photo = read_photo(source)
    return framed(photo, find_object(photo))


def assert_alike(source, clean, levels=2.5):
    assert np.abs(square(source).astype(int) - square(clean)).mean() < levels


def assert_box(picture, box, pixels=3):
    assert find_object(read_photo(picture)) == pytest.approx(box, abs=pixels)


@pytest.fixture
def file(tmp_path):
    def write(content, name="photo.JPG"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return write


LATER_FRAMES = {"save_all": True, "append_images": [texture()]}
OPAQUE = {
    **{kind: lambda kind=kind: encoded(drawing(), kind) for kind in ("PNG", "BMP", "TGA", "TIFF", "GIF", "PPM")},
    **{kind: lambda kind=kind: encoded(drawing(), kind, quality=90) for kind in ("JPEG", "WEBP", "AVIF")},
    **{f"frames {k}": lambda k=k: encoded(drawing(), k, **LATER_FRAMES) for k in ("GIF", "PNG", "WEBP", "MPO")},
    **{f"CMYK {k}": lambda k=k: encoded(drawing().convert("CMYK"), k) for k in ("JPEG", "TIFF")},
    "palette": lambda: encoded(palette(drawing()), "PNG"),
    "unused alpha": lambda: encoded(drawing().convert("RGBA"), "PNG"),
    "16 bits": lambda: deep_png(drawing()),
    "Lab": lambda: encoded(drawing().convert("LAB"), "TIFF"),
    "damaged profile": lambda: encoded(drawing(), "PNG", icc_profile=b"nonsense"),
    "damaged EXIF": lambda: encoded(drawing(), "JPEG", exif=b"Exif\0\0nonsense"),
}
TRANSPARENT = {
    **{k: lambda k=k: encoded(cut_out((255, 0, 255)), k) for k in ("PNG", "TGA", "TIFF", "GIF", "WEBP")},
    "palette": lambda: encoded(palette(cut_out()), "PNG"),
    "tRNS": lambda: encoded(drawing("magenta"), "PNG", transparency=(255, 0, 255)),
    "16 bits": lambda: deep_png(cut_out()),
    "16-bit tRNS": lambda: deep_png(drawing((9, 99, 9)), tRNS=bytes([9, 9, 99, 99, 9, 9])),
}
GREY = {
    "L": lambda: encoded(drawing().convert("L"), "JPEG"),
    "LA": lambda: encoded(cut_out().convert("LA"), "PNG"),
    "tRNS": lambda: encoded(drawing("black").convert("L"), "PNG", transparency=0),
    "I;16": lambda: encoded(deep_grey(257, np.uint16), "PNG"),
    "I;16 tRNS": lambda: encoded(deep_grey(257, np.uint16), "PNG", transparency=65535),
    "I;16B": lambda: encoded(deep_grey(257, ">u2"), "TIFF"),
    "I;16 to 255": lambda: encoded(deep_grey(1, np.uint16), "PNG"),
    "I": lambda: encoded(deep_grey(257, np.int32), "TIFF"),
    "F to 1": lambda: encoded(deep_grey(1 / 255, np.float32), "TIFF"),
    "F to 255": lambda: encoded(deep_grey(1, np.float32), "TIFF"),
}


@pytest.mark.parametrize("kind", OPAQUE)
def test_opaque_files_give_the_clean_picture(file, kind):
    if kind == "AVIF" and "avif" not in features.get_supported():
        pytest.skip("this Pillow has no AVIF")
    path = file(OPAQUE[kind]())
    assert read_photo(path).mode == "RGB"
    assert_alike(path, drawing(), 4)


@pytest.mark.parametrize("kind", TRANSPARENT)
def test_transparent_files_give_the_clean_picture(file, kind):
    path = file(TRANSPARENT[kind]())
    assert read_photo(path).getpixel((0, 0)) == (255, 255, 255, 0)
    assert_alike(path, drawing())


@pytest.mark.parametrize("kind", GREY)
def test_grey_files_give_the_clean_picture(file, kind):
    assert_alike(file(GREY[kind]()), drawing().convert("L"))


def test_one_bit(file):
    clean = drawing().convert("L").point(lambda level: 255 * (level > 200))
    assert_alike(file(encoded(clean.convert("1"), "PNG")), clean, 0.01)


def test_hidden_colour_does_not_leak_when_reduced():
    options = {"size": (2500, 300), "box": (1001, 51, 1202, 250)}
    assert read_photo(cut_out((255, 0, 255), **options)).tobytes() == read_photo(cut_out(**options)).tobytes()


@pytest.mark.parametrize("picture", [drawing, cut_out])
def test_a_profile_is_applied(file, picture):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    red, green, blue, *alpha = picture().split()
    stored = Image.merge(picture().mode, [blue, green, red, *alpha])
    assert_alike(file(encoded(stored, "PNG", icc_profile=swapped)), picture(), 0.5)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation(file, kind, orientation):
    a = np.asarray(drawing())
    t = a.swapaxes(0, 1)
    stored = [a, a[:, ::-1], a[::-1, ::-1], a[::-1], t, t[::-1], t[::-1, ::-1], t[:, ::-1]][orientation - 1]
    exif = Image.Exif()
    exif[274] = orientation
    path = file(encoded(Image.fromarray(stored), kind, exif=exif))
    with Image.open(path) as opened:
        for source in path, opened, opened, read_photo(path):
            assert np.abs(np.asarray(read_photo(source), int) - a).mean() < 2


def test_a_large_photo_is_reduced_but_the_callers_is_unchanged(file):
    path = file(encoded(drawing(size=(4032, 3024)), "JPEG"))
    with Image.open(path) as opened:
        assert read_photo(path).size == read_photo(opened).size == (2016, 1512)
        assert opened.size == (4032, 3024)
    mine = cut_out()
    mine.info["note"] = "mine"
    read_photo(mine).paste("red", (0, 0, *SIZE))
    assert mine.tobytes() == cut_out().tobytes() and mine.info == {"note": "mine"}


def test_95_megapixels_are_read_quietly(file):
    picture = Image.new("L", (10_000, 9_500), 255)
    picture.paste(0, (4000, 4000, 6000, 5000))
    assert 1024 < read_photo(file(encoded(picture, "JPEG"))).width <= 2048


def test_home_folder(file, monkeypatch):
    monkeypatch.setenv("HOME", str(file(encoded(drawing(), "PNG"), "a.png").parent))
    assert read_photo("~/a.png").tobytes() == drawing().tobytes()


EPS = b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 99 99\n%%EndComments\nshowpage\n%%EOF\n"
BAD = [
    (b"", "empty"),
    (b"a red chair", "not a picture"),
    (b"<html><svg/></html>", "not a picture"),
    *((encoded(texture(), k)[:n], "truncated") for k in ("JPEG", "PNG", "WEBP", "GIF", "TIFF") for n in (20, 5000)),
    (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC.*save it as JPEG or PNG"),
    (b'<?xml version="1.0"?>\n<svg/>', "SVG.*save it as JPEG or PNG"),
    (b"%PDF-1.7\n", "PDF.*save it as JPEG or PNG"),
    (EPS, "EPS.*save it as JPEG or PNG"),
    (png((10_001, 10_000), 8, 2), "over 100 megapixels"),
    (png((50_000, 50_000), 8, 2), "over 100 megapixels"),
    (encoded(texture((15, 99)), "PNG"), "only 15 x 99 pixels"),
    (encoded(Image.merge("RGBA", [*texture().split(), Image.new("L", SIZE)]), "PNG"), "fully transparent"),
    (encoded(Image.new("RGB", SIZE, "white"), "PNG"), "one colour"),
    *(
        (encoded(noisy(Image.new("RGB", size, colour), 5), "JPEG"), "one colour")
        for size in (SIZE, (64, 64))
        for colour in ("black", "tan")
    ),
]


@pytest.mark.parametrize(("content", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_bad_files(file, content, cause):
    path = file(content)
    with pytest.raises(TextField3DError, match=f"photo.JPG: .*{cause}") as error:
        read_photo(path)
    assert "\n" not in str(error.value)


def test_bad_sources(tmp_path, file):
    with Image.open(file(encoded(drawing(), "PNG"))) as closed:
        pass
    for source, message in [
        (tmp_path / "gone.png", "gone.png: No such file"),
        (tmp_path, "is a folder"),
        ((tmp_path / "a.png").as_uri(), "a.png: it is a URL"),
        ("", "path is empty"),
        (np.zeros((32, 32, 3)), "a path or a PIL image, not ndarray"),
        (Image.open(io.BytesIO(EPS)), "EPS is not supported"),
        (closed, "was closed"),
    ]:
        with pytest.raises(TextField3DError, match=message):
            read_photo(source)


@pytest.mark.parametrize("width", [12, 61])
@pytest.mark.parametrize("picture", [drawing, cut_out])
def test_a_small_object_in_a_large_frame(picture, width):
    box = (1300, 500, 1300 + width, 500 + width)
    assert_box(picture(size=(2048, 1536), box=box), box, 1)


BACKGROUNDS = {
    "white": lambda x, y: 255 + 0 * x,
    "black": lambda x, y: 0 * x,
    "gradient": lambda x, y: 190 + 45 * y + 15 * x,
    "vignette": lambda x, y: 245 / (1 + 0.25 * (x**2 + y**2)) ** 2,
    "spotlight": lambda x, y: 170 + 70 * np.exp(-1.5 * (x**2 + y**2)),
}


@pytest.mark.parametrize("background", BACKGROUNDS)
@pytest.mark.parametrize("box", [BOX, (400, 100, 420, 120), (0, 200, 300, 480), (200, 0, 440, 480)])
def test_plain_backgrounds(file, background, box):
    picture = noisy(drawing(shaded(BACKGROUNDS[background]), box), 3)
    assert_box(file(encoded(picture, "JPEG", quality=70)), box, 4)


def test_a_shadow_adds_little():
    floor = Image.new("RGB", SIZE, "white")
    ImageDraw.Draw(floor).ellipse((190, 300, 450, 340), "#999")
    assert_box(drawing(floor.filter(ImageFilter.GaussianBlur(12))), BOX, 40)


def test_a_pale_object():
    picture = Image.new("RGB", SIZE, "white")
    picture.paste((245, 245, 245), BOX)
    assert_box(picture, BOX)


@pytest.mark.parametrize("box", [BOX, (300, 200, 330, 230)])
@pytest.mark.parametrize("background", [Image.new("RGB", SIZE, "white"), Image.new("RGBA", SIZE, (0, 0, 0, 12))])
def test_watermarks_specks_and_haze_are_left_out(background, box):
    picture = drawing(background, box)
    ImageDraw.Draw(picture).text((540, 455), "stock photos", "black", font_size=14)
    picture.paste("black", (100, 90, 103, 93))
    assert_box(picture, box)


def test_separate_parts_are_kept():
    assert_box(drawing(drawing(box=(100, 150, 220, 300)), (400, 200, 500, 330)), (100, 150, 500, 330))


def test_real_backgrounds_give_no_box():
    room, dots = Image.new("RGB", SIZE, "white"), Image.new("RGB", SIZE, "white")
    room.paste(texture((640, 120)), (0, 360))
    for x, y in np.ndindex(10, 8):
        dots.paste("grey", (30 + 60 * x, 20 + 60 * y, 45 + 60 * x, 35 + 60 * y))
    assert find_object(dots) is None
    for background in room, *(texture(detail=detail) for detail in (5, 10, 40, 400)):
        assert find_object(drawing(background)) is None


@pytest.mark.parametrize("margin", ["black", "white", (0, 0, 0, 0)])
@pytest.mark.parametrize("box", [(0, 60, 640, 420), (140, 0, 500, 480), (40, 30, 600, 450)])
def test_a_photo_inside_margins(margin, box):
    picture = Image.new("RGBA", SIZE, margin)
    picture.paste(texture().crop(box), box)
    assert_box(picture, box)


def test_a_plain_photo_inside_bars(file):
    picture = Image.new("RGB", SIZE)
    picture.paste("white", (0, 61, 640, 419))
    assert_box(file(encoded(drawing(picture), "JPEG")), BOX)


def test_the_box_is_centred_and_fills_its_share():
    pixels = framed(drawing(), BOX, 200)
    assert pixels.shape == (200, 200, 3) and pixels.dtype == np.uint8
    half = np.array([1, 200 / 240]) * 100 * SUBJECT_FILL
    assert Image.fromarray(pixels.min(axis=2) < 140).getbbox() == pytest.approx([*100 - half, *100 + half], abs=1)
    assert tuple(pixels[50, 30]) == (200, 40, 30)


def test_a_white_cut_out_is_laid_on_grey():
    picture = Image.new("RGBA", SIZE, (255, 255, 255, 0))
    picture.paste("white", BOX)
    pixels = square(picture)
    assert tuple(pixels[0, 0]) == (128, 128, 128) and tuple(pixels[112, 112]) == (255, 255, 255)


def test_the_background_is_extended_rather_than_the_object():
    box = (0, 0, 240, 200)
    assert np.abs(framed(drawing("tan", box), box).astype(int) - framed(drawing("tan"), BOX)).mean() < 2


def test_without_a_box_the_whole_picture_fits():
    expected = Image.new("RGB", (160, 160), "tan")
    expected.paste(drawing("tan").resize((160, 120)), (0, 20))
    assert np.abs(framed(drawing("tan"), None, 160) - np.asarray(expected, int)).mean() < 0.5


def test_fine_detail_is_averaged():
    stripes = Image.fromarray(np.tile(np.uint8([0, 255]), (1000, 500))).convert("RGB")
    assert np.abs(framed(stripes, None)[:, 2:-2] - 127.5).max() < 8


@pytest.mark.parametrize("size", [(16, 16), (16, 40_000), (5000, 17), (300, 2000)])
@pytest.mark.parametrize("picture", [drawing, cut_out])
def test_any_shape(picture, size):
    photo = read_photo(picture(size=size, box=(size[0] // 4, size[1] // 4, size[0] * 3 // 4, size[1] * 3 // 4)))
    for box in find_object(photo), None:
        assert framed(photo, box).min() < 200


def test_torch_is_not_imported():
    code = "import sys, textfield3d.pipeline.photo, textfield3d.pipeline.framing; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
