"""Pictures of an object as users bring them: from any side, in any light and colour, cut out or amid clutter."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image, ImageFilter

from textfield3d.data.backdrops import cluttered_backdrop, grain, plain_backdrop
from textfield3d.geometry.camera import SUBJECT_FILL, Camera
from textfield3d.geometry.colour import to_bytes
from textfield3d.geometry.mesh import Mesh
from textfield3d.geometry.views import draw_mesh, unit_surface

SIZE = 224
_RENDER_SIZE = 256


class Staged(NamedTuple):
    pictures: np.ndarray  # [N, SIZE, SIZE, 3] uint8; the odd ones are cluttered
    masks: np.ndarray  # [N, SIZE / 8, SIZE / 8] from 0 to 1
    cameras: np.ndarray  # [N, 2]: azimuth and elevation in degrees


def cut_outs(mesh: Mesh, cameras: Sequence[Camera]) -> list[Image.Image]:
    """RGBA renders, each cropped to the object."""
    images = []
    for pictures in draw_mesh(mesh, unit_surface(mesh), cameras, _RENDER_SIZE):
        channels = to_bytes(torch.cat(pictures[:2], 1)[0].permute(1, 2, 0).contiguous().numpy())
        image = Image.frombytes("RGBa", channels.shape[:2], channels.tobytes()).convert("RGBA")
        images.append(image.crop(image.getbbox()))
    return images


def stage(mesh: Mesh, count: int, others: list[Image.Image], random: np.random.Generator) -> Staged:
    """`count` pictures. Each view serves twice, the second time mirrored. One of them joins the `others`."""
    cameras = [_camera(random) for _ in range(-(-count // 2))]
    views, rows = cut_outs(mesh, cameras), []
    for number in range(count):
        camera, view, cluttered = cameras[number // 2], views[number // 2], number % 2 == 1
        if cluttered:
            view = view.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        tint = _tint(random) if random.random() < (0.3 if mesh.coloured else 0.8) else np.eye(3)
        backdrop = cluttered_backdrop(SIZE, random, others) if cluttered else plain_backdrop(SIZE, random)
        angles = (-1 if cluttered else 1) * camera.azimuth_degrees % 360, camera.elevation_degrees
        rows.append((*_composed(_placed(view, cluttered, random), tint, backdrop, random), angles))
    others.append(views[0])
    return Staged(*map(np.stack, zip(*rows, strict=True)))


def _camera(random: np.random.Generator) -> Camera:
    azimuth = random.uniform(0, 360) if random.random() < 0.7 else random.uniform(-70, 70)
    light = random.uniform(-0.9, 0.9), random.uniform(0.1, 1), random.uniform(0.3, 1)
    ambient = 0.12 + 0.75 * random.random() ** 2
    return Camera(azimuth, random.triangular(-10, 20, 62), 1, random.uniform(12, 50), light, ambient)


def _tint(random: np.random.Generator) -> np.ndarray:
    """A matrix on sRGB that swaps the channels, drains the colour, or stains it."""
    swap, vivid = np.eye(3)[random.permutation(3)], random.choice([0, 0.6, 1, 1.3])
    gains = random.uniform(0.1, 1.25, 3) if random.random() < 0.5 else np.full(3, random.uniform(0.25, 1.5))
    return gains[:, None] * (vivid * swap + (1 - vivid) / 3)


def _placed(view: Image.Image, loosely: bool, random: np.random.Generator) -> Image.Image:
    """`view` in a transparent frame. Amid clutter, its size and place are less sure."""
    if random.random() < 0.2:
        view = view.rotate(random.normal(0, 10), Image.Resampling.BILINEAR, expand=True)
        view = view.crop(view.getbbox())
    fill = random.triangular(0.25, SUBJECT_FILL, 1.05) if loosely else random.normal(SUBJECT_FILL, 0.025)
    sides = np.maximum(1, np.array(view.size) * fill * SIZE / max(view.size)).astype(int)
    left, top = (SIZE - sides) / 2 + loosely * random.uniform(-0.5, 0.5, 2) * max(1.05 - fill, 0) * SIZE
    frame = Image.new("RGBA", (SIZE, SIZE))
    frame.paste(view.resize(tuple(sides.tolist()), Image.Resampling.BICUBIC), (int(left), int(top)))
    return frame


def _composed(
    frame: Image.Image, tint: np.ndarray, backdrop: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The picture, and a small mask."""
    alpha, channels = frame.getchannel("A"), np.asarray(frame, np.float32) / 255
    colour, mask = channels[..., :3] @ tint.T.astype(np.float32), channels[..., 3:]
    if random.random() < 0.3:  # Real things are not one flat colour.
        colour = colour * grain(SIZE, random, random.uniform(0, 0.08))
    if random.random() < 0.3:
        shadow = np.roll(np.asarray(alpha.filter(ImageFilter.BoxBlur(6))), (8, random.integers(-10, 11)), (0, 1))
        backdrop = backdrop * (1 - shadow[..., None] * np.float32(random.uniform(0.1, 0.5) / 255))
    picture = Image.fromarray(to_bytes(backdrop + (colour.clip(0, 1) - backdrop) * mask))
    if random.random() < 0.2:  # A small object, enlarged.
        small = int(SIZE * random.uniform(0.25, 0.7))
        picture = picture.resize((small, small), Image.Resampling.BILINEAR).resize(picture.size)
    return np.asarray(picture), np.asarray(alpha.reduce(8), np.float32) / 255
