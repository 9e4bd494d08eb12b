"""Training settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from textfield3d.data.observations import SURFACE_POINTS
from textfield3d.data.options import POINTS, DataSettings
from textfield3d.errors import TextField3DError
from textfield3d.model.architecture import Architecture, PowerOfTwo, Probability, Section, StyleNetwork
from textfield3d.tables import read_toml
from textfield3d.training.presets import PRESETS

STAGES = ("fit", "map", "distil", "adversarial", "bind")
CATEGORY_POWER = -0.25
Coverage = Literal["off", "captions", "renders"]


class FitSettings(Section):
    steps: NonNegativeInt = 36_000
    batch_size: PositiveInt = 96
    points: int = Field(default=1536, gt=0, le=POINTS)  # per object and step
    stem_rate: PositiveFloat = 8e-4
    matrix_rate: PositiveFloat = 8e-3
    rate: PositiveFloat = 2e-3
    code_rate: PositiveFloat = 0.06
    code_noise: NonNegativeFloat = 0.25  # Without it, a code that the mapping narrowly misses decodes to fragments.
    weight_decay: NonNegativeFloat = 0.05
    sharpness: PositiveFloat = 8.0  # the occupancy's logit at the largest distance
    orthogonal_stem: bool = False  # whether Muon trains the stem too, which only a GPU can afford
    compile: bool = False  # with torch.compile, which needs a compiler and pays on a GPU


class MapSettings(Section):
    steps: NonNegativeInt = 20_000
    batch_size: PositiveInt = 512
    rate: PositiveFloat = 2.5e-3
    distraction: NonNegativeFloat = 1.4  # the longest blend of other captions that is added to a unit embedding
    replay_weight: NonNegativeFloat = 3.0
    category_power: float = Field(default=CATEGORY_POWER, ge=-1, le=1)  # of its category's size, in an object's weight
    picture_weight: NonNegativeFloat = 0.0  # on how an object looks, beside 1 for its name, in pairing it with texts
    loose_share: float = Field(default=0.45, gt=0, lt=1)  # of the texts drawn, for those of `data.prompts`
    mixed_share: float = Field(default=0, ge=0, le=0.5)  # of a batch: mixtures of texts, paired by the same judgement
    regrowth_interval: NonNegativeInt = 0  # the steps after which idle units are regrown, if ever


class BindSettings(Section):
    """A style generator takes only the steps, the width and the terms of L_bind from here, and the rest from Eq. 6."""

    steps: NonNegativeInt = 4000
    batch_size: PositiveInt = 256
    rate: PositiveFloat = 2e-3
    width: PositiveInt = 1024
    pictures: int = Field(default=16_000, ge=2)  # staged in all, and at most `pictures_per_object` of each
    pictures_per_object: int = Field(default=32, ge=2)
    dropout: float = Field(default=0.3, ge=0, lt=1)
    temperature: PositiveFloat = 0.07
    ntf_weight: NonNegativeFloat = 1.0  # Eq. 3
    view_weight: NonNegativeFloat = 1.0
    instance_weight: NonNegativeFloat = 30.0  # on reaching the picture's own shape code
    name_weight: NonNegativeFloat = 20.0  # on the cosine to the object's name or category
    retrieval_weight: NonNegativeFloat = 2.0  # on telling its other views from other objects'
    replay_weight: NonNegativeFloat = 1000.0  # At 100, a sixth of old pictures gave a new object.


class DistilSettings(Section):
    """With any steps, a student stands in for the image encoder in the adversarial stage."""

    steps: NonNegativeInt = 0
    batch_size: PositiveInt = 64
    width: PositiveInt = 16
    rate: PositiveFloat = 3e-3


class DiscriminatorSettings(StyleNetwork):
    shape_image: Literal["mask", "depth"] = "mask"
    conditions: Literal["camera", "joint", "separate"] = "joint"  # camera alone, with text, or a network for each
    frozen: bool = False
    rate: PositiveFloat = 0.002 * 16 / 17  # Lazy R1 adds one step to every 16.
    r1_gamma: NonNegativeFloat = 10.0  # It goes roughly with the number of pixels.
    point_r1_gamma: NonNegativeFloat = 0.01  # At the pictures' gamma the point discriminator learns nothing.
    r1_interval: PositiveInt = 16
    points: int = Field(default=SURFACE_POINTS, gt=0, le=SURFACE_POINTS)


class AdversarialSettings(Section):
    """But for `steps`, the defaults are the published ones."""

    steps: NonNegativeInt = 0
    batch_size: PositiveInt = 64
    chunk_size: PositiveInt = 8  # the most samples that a process holds at once
    image_size: PowerOfTwo = 512
    mixed_precision: bool = True  # where the hardware has it; very small networks are quicker without
    rate: PositiveFloat = 0.0016
    decay: Probability = 0.0  # the share of the stage over which the rates fall to zero
    point_weight: NonNegativeFloat = 0.01  # lambda_pc
    detail_weight: NonNegativeFloat = 0.0  # on a discriminator of fine shading, which the paper does not have
    generated_weight: NonNegativeFloat = 2.0  # lambda_gen, on L_img
    real_weight: NonNegativeFloat = 2.0  # lambda_gen, on L_txt
    temperature: PositiveFloat = 0.07
    encoder_size: int | None = Field(default=None, ge=32, le=1024)  # the pixels at which L_img reads generated views
    sdf_weight: NonNegativeFloat = 0.01
    anchor_weight: NonNegativeFloat = 0.0  # on the distance from the field that the stage started with
    colour_moves_vertices: bool = False
    average_half_life_steps: NonNegativeFloat = 312.5
    discriminators: DiscriminatorSettings = DiscriminatorSettings()


class Settings(Section):
    """The defaults are the `laptop` preset."""

    seed: int = Field(default=0, ge=0, lt=2**32)
    encoder: str | None = None
    coverage: Coverage = "captions"  # what a text's field learns to cover; if off, the other losses train sigma
    replay: bool = True  # whether a model to start from keeps the objects that the new data lacks
    data: DataSettings = DataSettings()
    architecture: Architecture = Architecture()
    fit: FitSettings = FitSettings()
    map: MapSettings = MapSettings()
    distil: DistilSettings = DistilSettings()
    adversarial: AdversarialSettings = AdversarialSettings()
    bind: BindSettings = BindSettings()

    @property
    def steps(self) -> dict[str, int]:
        """Of each stage that has any, in order."""
        return {name: steps for name in STAGES if (steps := getattr(self, name).steps)}

    @property
    def binds_adversarially(self) -> bool:
        return bool(self.bind.steps) and self.architecture.backbone == "style"

    @property
    def has_discriminators(self) -> bool:
        return bool(self.adversarial.steps) or self.binds_adversarially

    @property
    def reads_views(self) -> bool:
        return bool(self.has_discriminators or (self.map.steps and self.coverage == "renders"))

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.steps:
            raise ValueError(f"steps: it is 0 in every stage ({', '.join(STAGES)})")
        if self.distil.steps and not self.has_discriminators:
            raise ValueError("distil.steps: it must be 0, since only the adversarial stage uses a student")
        if self.map.steps and self.map.picture_weight and not self.bind.steps:
            raise ValueError("map.picture_weight: it needs the pictures of the bind stage, so bind.steps cannot be 0")
        for name in ("fit", "map"):
            if name in self.steps and self.architecture.backbone == "style":
                raise ValueError(f"{name}.steps: it must be 0, since the style backbone is only trained adversarially")
        return self


def resolve_settings(
    preset: str = "laptop",
    configs: Sequence[Path] = (),
    overrides: dict[str, Any] | None = None,
    architecture: Architecture | None = None,
) -> Settings:
    """The preset, with the `architecture` of a model to start from, under each TOML file in turn and `overrides`."""
    if preset not in PRESETS:
        raise TextField3DError(f"there is no preset {preset!r}; choose {' or '.join(PRESETS)}")
    values = PRESETS[preset] | ({"architecture": architecture.model_dump()} if architecture else {})
    for config in configs:
        values = _merged(values, read_toml(config))
    try:
        return Settings.model_validate(_merged(values, overrides or {}))
    except ValidationError as error:
        first = error.errors()[0]
        cause = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
        cause, field = cause.removeprefix("Value error, ").lower(), ".".join(map(str, first["loc"]))
        raise TextField3DError(f"bad setting {field}: {cause}" if field else f"bad setting {cause}") from error


def _merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """An option that was not given is None, and changes nothing."""
    merged = dict(old)
    for key, value in new.items():
        if isinstance(value, dict):
            merged[key] = _merged(old[key] if isinstance(old.get(key), dict) else {}, value)
        elif value is not None:
            merged[key] = value
    return merged


def first_difference(old: Section, new: Section) -> str | None:
    """Such as "fit.rate was 0.002 and is now 0.001"."""
    for name, before in old:
        after = getattr(new, name)
        if before != after:
            nested = isinstance(before, Section)
            return f"{name}.{first_difference(before, after)}" if nested else f"{name} was {before} and is now {after}"
    return None


def check_data(settings: Settings, data: DataSettings) -> None:
    """Refuse settings that need more than a dataset prepared with `data` holds."""
    adversarial = settings.adversarial
    needs = [
        ("adversarial.steps", adversarial.steps, "views", 1),
        ("adversarial.image_size", settings.has_discriminators, "view_size", adversarial.image_size),
        ("adversarial.real_weight", adversarial.steps and adversarial.real_weight, "embedded_views", 1),
        ("bind.steps", settings.binds_adversarially, "embedded_views", 2),
        ("distil.steps", settings.distil.steps, "embedded_views", 1),
        ("coverage", settings.reads_views and settings.coverage == "renders", "embedded_views", 1),
    ]
    for field, applies, option, least in needs:
        if applies and getattr(data, option) < least:
            raise TextField3DError(f"the setting {field} needs data prepared with data.{option} of {least} or more")
    if settings.has_discriminators and adversarial.discriminators.shape_image == "depth" and not data.depth:
        raise TextField3DError("the setting adversarial.discriminators.shape_image needs data prepared with data.depth")
