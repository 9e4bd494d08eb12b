"""Training settings and their presets."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, ValidationError

from textfield3d.data.samples import POINTS
from textfield3d.errors import TextField3DError, reason
from textfield3d.model.architecture import Architecture, Section
from textfield3d.tables import read_text


class FitSettings(Section):
    steps: PositiveInt = 36_000
    batch_size: PositiveInt = 96
    points: int = Field(default=1536, gt=0, le=POINTS)  # per object and step
    stem_rate: PositiveFloat = 8e-4
    matrix_rate: PositiveFloat = 8e-3
    rate: PositiveFloat = 2e-3
    code_rate: PositiveFloat = 0.06
    code_noise: NonNegativeFloat = 0.25  # Without it, a code that the mapping narrowly misses decodes to fragments.


class MapSettings(Section):
    steps: PositiveInt = 20_000
    batch_size: PositiveInt = 512
    rate: PositiveFloat = 2.5e-3
    distraction: NonNegativeFloat = 1.4  # the longest blend of other captions that is added to a unit embedding


class Settings(Section):
    """The defaults are the `laptop` preset, which made the bundled model."""

    seed: int = Field(default=0, ge=0, lt=2**32)
    architecture: Architecture = Architecture()
    fit: FitSettings = FitSettings()
    map: MapSettings = MapSettings()


PRESETS: dict[str, dict[str, Any]] = {
    "laptop": {},
    "tiny": {
        "architecture": {
            "code_size": 16,
            "stem_width": 32,
            "plane_cells": 8,
            "stem_channels": 8,
            "refine_width": 48,
            "plane_channels": 16,
            "decoder_width": 32,
            "geometry_mapping_width": 64,
            "geometry_mapping_hidden": 256,
            "texture_mapping_width": 64,
            "texture_mapping_hidden": 256,
        },
        "fit": {"steps": 200, "batch_size": 16, "points": 512, "stem_rate": 1e-2, "matrix_rate": 0.03, "rate": 1e-2},
        "map": {"steps": 300, "batch_size": 64, "rate": 4e-3},
    },
}


def resolve_settings(preset: str = "laptop", config: Path | None = None, seed: int | None = None) -> Settings:
    """The preset, overridden by the TOML file `config`, and then by `seed`."""
    if preset not in PRESETS:
        raise TextField3DError(f"there is no preset {preset!r}; choose {' or '.join(PRESETS)}")
    values = dict(PRESETS[preset])
    try:
        for key, value in (tomllib.loads(read_text(config)) if config else {}).items():
            values[key] = values.get(key, {}) | value if isinstance(value, dict) else value
        return Settings.model_validate(values | ({} if seed is None else {"seed": seed}))
    except tomllib.TOMLDecodeError as error:
        raise TextField3DError(f"{config} is not valid TOML: {reason(error)}") from error
    except ValidationError as error:
        first = error.errors()[0]
        cause = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"].lower()
        raise TextField3DError(f"bad setting {'.'.join(map(str, first['loc']))}: {cause}") from error
