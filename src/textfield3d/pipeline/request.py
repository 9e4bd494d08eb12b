"""What a user may ask for. This imports nothing heavy, so a bad request is refused at once."""

import numbers
import os
import secrets
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, TypedDict, Unpack

from textfield3d.errors import TextField3DError
from textfield3d.export.formats import EXTENSIONS
from textfield3d.files import safe_name

DEFAULT_FACES = 5000
DEFAULT_TEXTURE_SIZE = 1024
DEFAULT_COLLIDER_PARTS = 16
DEFAULT_DENSITY = 500.0  # kg/m^3: wood
DEFAULT_FRICTION = 0.8
MAX_PROMPT_CHARACTERS = 2000
MAX_COUNT = 100_000
MAX_BEST_OF = 1000
MAX_SEED = 2**53 - 1  # JSON readers lose digits above this.
_MIN_LEVEL_FACES = 50


class Options(TypedDict, total=False):
    """What may be said beside a prompt. docs/generating.md describes each, and None means the default."""

    seed: int | None
    texture_seed: int | None
    best_of: int | None
    faces: int | None
    texture_size: int | None
    size: float | None
    camera: Sequence[float] | None
    name: str | None
    lods: int | None
    collider: bool | None
    collider_parts: int | None
    mass: float | None
    density: float | None
    friction: float | None
    blend: str | None
    blend_seed: int | None
    mix: float | None
    texture_mix: float | None


@dataclass(frozen=True)
class Request:
    """Everything that decides one asset, besides the model."""

    prompt: str  # It may be empty beside a picture.
    seed: int
    texture_seed: int
    faces: int
    texture_size: int
    size: float
    image: str | None = None  # a digest of the picture's pixels
    camera: tuple[float, float] | None = None  # the picture's azimuth and elevation in degrees, if known
    name: str | None = None
    lods: int = 1  # levels of detail, the full one included
    collider: bool = False
    collider_parts: int = DEFAULT_COLLIDER_PARTS
    mass: float | None = None
    density: float = DEFAULT_DENSITY
    friction: float = DEFAULT_FRICTION
    blend: str | None = None  # The other end of a blend has this prompt, this seed, or both.
    blend_seed: int | None = None
    mix: float | None = None  # how far the shape is towards that end; None if there is no blend
    texture_mix: float | None = None

    def record(self) -> dict[str, Any]:
        """The fields that have no default, or differ from it."""
        return {one.name: getattr(self, one.name) for one in fields(self) if getattr(self, one.name) != one.default}

    @property
    def label(self) -> str:
        """What tells it from the others of its `count`, for a file's name."""
        mixes = (f"-{round(100 * mix):03}" for mix in (self.mix, self.texture_mix) if mix is not None)
        return f"{self.seed}{''.join(mixes)}"

    def other_end(self) -> "Request":
        """Of a blend. Its texture seed moves with this one's, and a prompt of its own leaves the picture out."""
        seed = self.seed if self.blend_seed is None else self.blend_seed
        end = replace(self, seed=seed, texture_seed=abs(seed + self.texture_seed - self.seed))
        return replace(end, prompt=self.blend, image=None) if self.blend else end


def plan(
    prompt: str | None, image: str | None = None, count: int = 1, **options: Unpack[Options]
) -> list[list[Request]]:
    """`count` lists of `best_of` checked requests. `image` is a picture's digest.

    Seeds count up from `seed` through them all. The texture seed follows the seed unless given. A blend keeps its
    seeds, and goes from one end to the other in whichever of shape and texture has no mix given.
    """
    if unknown := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    best_of = _whole("best_of", given.pop("best_of", 1), 1, MAX_BEST_OF)
    total = best_of * _whole("count", count, 1, MAX_COUNT // best_of)
    seed = _whole("seed", given.pop("seed", secrets.randbelow(10**9)), 0, MAX_SEED - total + 1)
    words = "" if image and (prompt is None or str(prompt).isspace() or prompt == "") else clean_prompt(prompt)
    checked = {name: _checked(name, value) for name, value in given.items()}
    first = replace(Request(words, seed, seed, DEFAULT_FACES, DEFAULT_TEXTURE_SIZE, 1.0, image), **checked)
    _check_together(first, set(given), count, best_of)

    def numbered(n: int) -> Request:
        named = replace(first, name=f"{first.name}-{n // best_of + 1}") if first.name and count > 1 else first
        if first.blend is None and first.blend_seed is None:
            return replace(named, seed=seed + n, texture_seed=checked.get("texture_seed", seed + n))
        along = round(n / (count - 1), 6) if count > 1 else checked.get("mix", 0.5)
        return replace(named, mix=checked.get("mix", along), texture_mix=checked.get("texture_mix", along))

    return [list(map(numbered, range(start, start + best_of))) for start in range(0, total, best_of)]


def clean_prompt(prompt: str | None, what: str = "prompt") -> str:
    if prompt is None:
        raise TextField3DError("give a prompt, an image or both")
    if not isinstance(prompt, str):
        raise TextField3DError(f"the {what} must be text, not {type(prompt).__name__}")
    if len(prompt) > MAX_PROMPT_CHARACTERS:
        raise TextField3DError(f"the {what} has {len(prompt):,} characters; the limit is {MAX_PROMPT_CHARACTERS:,}")
    prompt = " ".join(
        "".join(c for c in unicodedata.normalize("NFC", prompt) if c.isprintable() or c.isspace()).split()
    )
    if not any(character.isalnum() for character in prompt):
        raise TextField3DError(
            f"the {what} {'has no words' if prompt else 'is empty'}; describe an object, such as 'a red armchair'"
        )
    return prompt


WHOLE_RANGES = {
    "texture_seed": (0, MAX_SEED),
    "blend_seed": (0, MAX_SEED),
    "faces": (200, 10_000_000),
    "texture_size": (64, 8192),
    "lods": (1, 8),
    "collider_parts": (1, 64),
}
REAL_RANGES = {
    "size": (1e-4, 10_000, " metres"),
    "mass": (1e-9, 1e9, " kilograms"),
    "density": (0.01, 100_000, " kilograms a cubic metre"),
    "friction": (0, 10, ""),
    "mix": (0, 1, ""),
    "texture_mix": (0, 1, ""),
}


def _checked(name: str, value: Any) -> Any:
    if name in WHOLE_RANGES:
        return _whole(name, value, *WHOLE_RANGES[name])
    if name in REAL_RANGES:
        low, high, unit = REAL_RANGES[name]
        if not isinstance(value, numbers.Real) or not low <= float(value) <= high:
            raise TextField3DError(f"{name.replace('_', ' ')} must be from {low:g} to {high:,.0f}{unit}, not {value!r}")
        return float(value)
    if name == "collider":
        if value not in (True, False):
            raise TextField3DError(f"collider must be true or false, not {value!r}")
        return bool(value)
    if name == "name":
        if not isinstance(value, str) or not any(character.isalnum() for character in value):
            raise TextField3DError(f"name must be text with a letter or digit in it, not {value!r}")
        stem, extension = os.path.splitext(value)
        return safe_name(stem if extension.lower() in EXTENSIONS else value)
    return clean_prompt(value, "prompt to blend with") if name == "blend" else _angles(value)


def _check_together(first: Request, given: set[str], count: int, best_of: int) -> None:
    blended, mixes = given & {"blend", "blend_seed"}, given & {"mix", "texture_mix"}
    least_faces = _MIN_LEVEL_FACES << first.lods - 1
    for wrong, cause in (
        (first.camera and not first.image, "a camera describes a picture; give an image too"),
        ({"mass", "density"} <= given, "give a mass or a density, not both"),
        (first.faces < least_faces, f"each level halves the faces, so {first.lods} lods need {least_faces:,} or more"),
        (mixes and not blended, "a mix needs something to blend with: give blend, blend seed or both"),
        (blended and best_of > 1, "a blend has its own seeds, and cannot be the best of several"),
        (len(mixes) == 2 and count > 1, "a count steps through a blend, so leave out mix, texture mix or both"),
    ):
        if wrong:
            raise TextField3DError(cause)


def _angles(camera: Sequence[float]) -> tuple[float, float]:
    angles = [a for a in camera if isinstance(a, numbers.Real)] if isinstance(camera, Sequence) else []
    if len(angles) == 2 == len(camera) and abs(camera[0]) <= 360 and abs(camera[1]) <= 90:
        return float(camera[0]) % 360, float(camera[1])
    raise TextField3DError(f"camera must be an azimuth within 360 degrees and an elevation within 90, not {camera!r}")


def _whole(name: str, value: int, low: int, high: int) -> int:
    if not isinstance(value, numbers.Integral) or not low <= int(value) <= high:
        label = name.replace("_", " ")
        raise TextField3DError(f"{label} must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)
